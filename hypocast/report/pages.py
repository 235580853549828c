"""A cohort's report, and a study's."""

from collections.abc import Iterable

from hypocast.report.context import Context
from hypocast.report.layout import Page, render_page
from hypocast.report.lookup import Statistics
from hypocast.results import Results
from hypocast.statistics.estimate import Estimate


def cohort_page(results: Results, estimates: Iterable[Estimate], context: Context) -> Page:
    from hypocast.report.sections.generation import generation_section

    stats = Statistics(estimates)
    stats.simulated |= results.simulated
    return Page(
        template="page.html",
        title=f"Cohort {results.design.cohort}" if results.design.cohort else "Results",
        simulated=stats.simulated,
        missing=context.missing,
        sections=[generation_section(stats)],
        skipped=stats.skipped,
    )


def render_report(
    results: Results, estimates: Iterable[Estimate], context: Context | None = None
) -> dict[str, bytes]:
    """`report.html`, `tables/` and `figures/`, by relative path. Equal input gives equal bytes."""
    return render_page(cohort_page(results, estimates, context or Context()))
