"""One cohort's report."""

from collections.abc import Iterable

from hypocast.report.browser import browser_data
from hypocast.report.context import Context
from hypocast.report.findings import cohort_findings
from hypocast.report.layout import Page, render_page
from hypocast.report.limits import cohort_limits
from hypocast.report.lookup import Statistics
from hypocast.report.methods import models_table, rule_in_words
from hypocast.report.numbers import counted, long_date
from hypocast.report.sections.follow_up import follow_up_findings, follow_up_section
from hypocast.report.sections.forecasts import forecasts_section
from hypocast.report.sections.further import further_section
from hypocast.report.sections.generation import generation_section
from hypocast.report.sections.judges import judges_section
from hypocast.report.sections.papers import papers_section
from hypocast.report.sections.selection import glance, selection_section
from hypocast.report.sections.spend import spend_section
from hypocast.results import Results
from hypocast.statistics.estimate import Estimate
from hypocast.statistics.view import View


def render_report(
    results: Results, estimates: Iterable[Estimate], context: Context | None = None
) -> dict[str, bytes]:
    """`report.html`, `tables/` and `figures/`, by relative path. Equal input gives equal bytes."""
    return render_page(cohort_page(results, estimates, context or Context()))


def cohort_page(results: Results, estimates: Iterable[Estimate], context: Context) -> Page:
    view, design = View(results), results.design
    stats = Statistics(estimates, simulated=results.simulated)
    rules = {name: rule_in_words(frozen.rule) for name, frozen in design.named_rules.items()}
    analysed = [
        generation_section(stats),
        forecasts_section(stats),
        selection_section(stats, rules.get(design.main_rule_name or "", "")),
        judges_section(stats),
        further_section(stats),
    ]
    return Page(
        template="cohort.html",
        title=f"Cohort {design.cohort}" if design.cohort else "A results folder",
        simulated=stats.simulated,
        missing=context.missing,
        summary=_summary(view),
        findings=[*cohort_findings(stats), *follow_up_findings(context.follow_up)],
        headline=glance(stats),
        limits=cohort_limits(view, stats, context),
        sections=[
            *(analysed if stats else []),
            follow_up_section(context.follow_up, simulated=stats.simulated),
            papers_section(context, simulated=stats.simulated),
            spend_section(context.spend, simulated=stats.simulated),
        ],
        skipped=stats.skipped,
        values={
            "browser": browser_data(view),
            "design": design,
            "results": results,
            "procedure": context.procedure,
            "panels": view.outcomes.panel,
            "rules": rules,
            "models": models_table(view),
        },
    )


def _summary(view: View) -> str:
    if not view.task_ids:
        return "This cohort has no tasks."
    dates = sorted(task.first_public for task in view.results.tasks if task.first_public)
    tasks = counted(len(view.task_ids), "research question")
    if len(dates) == len(view.task_ids):
        first, last = long_date(dates[0]), long_date(dates[-1])
        period = f"on {first}" if first == last else f"between {first} and {last}"
        tasks += f" whose answers first became public {period}"
    if not view.hypotheses:
        return f"No hypotheses have been written for the {tasks}."
    generators = counted(len({group.generator for group in view.groups}), "model")
    methods = counted(len({group.method for group in view.groups}), "method")
    hypotheses = counted(len(view.hypotheses), "hypothesis", "hypotheses")
    said = f"{generators} proposed {hypotheses}, by {methods}, for {tasks}."
    if view.scores.judges:
        said += " Models acting as judges compared them with the papers’ results."
    if view.forecasts and view.design.selection:
        said += " A rule used models’ forecasts to select the likeliest without seeing the papers."
    return said
