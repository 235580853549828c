"""The report across a study's cohorts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from hypocast.ledger.calls import Spend
from hypocast.report.context import FollowUp
from hypocast.report.exhibits import Statement, joined, sentence
from hypocast.report.layout import Page
from hypocast.report.limits import few_tasks
from hypocast.report.lookup import OVERALL, Statistics, group_of
from hypocast.report.numbers import Shown, counted, listed
from hypocast.report.sections.cohorts import (
    POOLED,
    at_stage,
    pooled_lists,
    pooled_section,
    version_of,
    versions_section,
)
from hypocast.report.sections.follow_up import follow_up_findings, follow_up_section
from hypocast.report.sections.spend import spend_section
from hypocast.statistics.estimate import Estimate


@dataclass(frozen=True, kw_only=True)
class StudyFacts:
    statistics: Mapping[str, Sequence[Estimate]]
    """Of each finished cohort, oldest first."""
    pooled: Sequence[Estimate] = ()
    reports: Sequence[str] = ()
    """The cohorts that have a report to link to."""
    overlaps: Sequence[str] = ()
    follow_up: FollowUp | None = None
    spend: Sequence[Spend] = ()
    missing: Sequence[str] = ()
    simulated: bool = False


def study_page(facts: StudyFacts) -> Page:
    cohorts = {name: Statistics(rows) for name, rows in facts.statistics.items()}
    simulated = facts.simulated or any(stats.simulated for stats in cohorts.values())
    pooled = Statistics(facts.pooled, simulated=simulated)
    names = f": {listed(list(cohorts))}" if 0 < len(cohorts) <= 6 else ""
    finished = counted(len(cohorts), "finished cohort")
    return Page(
        template="study.html",
        title="The whole study",
        simulated=simulated,
        missing=facts.missing,
        summary="Models propose hypotheses for papers published after their cutoff, and a "
        f"rule selects among them. This page spans {finished}{names}.",
        findings=[*_findings(pooled), *follow_up_findings(facts.follow_up)],
        limits=list(_limits(facts, pooled)),
        sections=[
            pooled_section(pooled),
            versions_section(cohorts, simulated=simulated),
            follow_up_section(facts.follow_up, simulated=simulated),
            spend_section(facts.spend, simulated=simulated),
        ],
        skipped=pooled.skipped,
        values={"reports": facts.reports},
    )


def _findings(pooled: Statistics) -> Iterator[Statement]:
    for final in (row for row in pooled_lists(pooled) if group_of(row) == OVERALL):
        pool, cohorts = at_stage(pooled, final, "pool"), at_stage(pooled, final, "pool", "cohorts")
        gain, kept = pooled.beside(final, "ppv_difference"), pooled.beside(final, "sensitivity")
        tasks = counted(final.n_tasks or 0, "new task")
        where = f"On {tasks} from {counted((cohorts and cohorts.value) or 0, 'cohort')}"
        text = joined(
            sentence("{}, it selected nothing.", where)
            if final.value is None
            else sentence(
                "{}, {} of the hypotheses that it selected matched.", where, Shown(final)
            ),
            sentence("Before selection, {} did.", Shown(pool)) if pool else "",
            *(
                sentence(pattern, shown)
                for pattern, shown in (
                    ("Its gain over a coin toss is {}.", gain and Shown(gain, "points")),
                    ("It kept {} of the matches.", kept and Shown(kept)),
                )
                if shown and shown.number is not None
            ),
        )
        yield Statement(f"Selection by {version_of(final)}", text, section="pooled")
    for subject, reason in pooled.skipped.items():
        if subject.startswith(f"{POOLED}:"):
            yield Statement(f"Selection by {subject.partition(':')[2]}", reason)


def _limits(facts: StudyFacts, pooled: Statistics) -> Iterator[Statement]:
    overall = (row for row in pooled_lists(pooled) if group_of(row) == OVERALL)
    yield from few_tasks(min((row.n_tasks or 0 for row in overall), default=0))
    yield Statement(
        "Matches are model-labelled",
        "The figures here are not corrected by any audit. A hypothesis that does not match one "
        "paper is not thereby refuted.",
    )
    if facts.overlaps:
        text = "Where one model or vendor holds two roles, shared taste could pass for foresight."
        yield Statement("Roles overlap", text, facts.overlaps)
    yield Statement(
        "Each cohort has more",
        "Its report gives its sources, gaps, refusals and check warnings, with its methods.",
    )
