"""From the records found to the tasks, and where earlier versions were looked for."""

from collections import Counter
from collections.abc import Sequence

from hypocast.cohort.tables import LogEntry
from hypocast.report.context import Context
from hypocast.report.exhibits import Column, Figure, Section, Table
from hypocast.report.figures.flow import Stage, draw_flow

SOURCES = {
    "pubmed": "PubMed's preprint links",
    "openalex_locations": "OpenAlex locations",
    "crossref_relations": "Crossref relations",
    "europepmc_authors": "Europe PMC by author",
    "crossref_search": "Crossref search",
    "openalex_search": "OpenAlex search",
}
_BY_RECORD = {
    "bad_record": "unreadable record",
    "retracted": "retracted",
    "review": "review",
    "erratum": "erratum or notice",
    "short_abstract": "abstract too short",
    "no_title": "no title",
    "no_date": "no date",
    "before_boundary": "public before the boundary",
    "before_window": "published before the window",
    "after_window": "dated after the window",
    "in_another_cohort": "in another cohort",
    "excluded_by_person": "left out by a person",
}
_BY_PREPRINT = {
    "early_preprint": "early preprint",
    "unsure_match": "possible early preprint",
    "check_unfinished": "preprint check unfinished",
    "not_checked": "not needed, so not checked",
}
_BY_TASK = {
    "in_reserve": "in reserve",
    "unsuitable": "unsuitable as a task",
    "invalid_task": "no usable task written",
    "leak": "task gave the result away",
    "copied_phrase": "task copied the result's words",
}
_WORDS = _BY_RECORD | _BY_PREPRINT | _BY_TASK


def papers_section(context: Context, *, simulated: bool) -> Section:
    stages = flow(context.log, checked=bool(context.preprint_answers))
    return Section(
        "papers",
        "Papers",
        "A paper can be a task only if no generator or predictor could have read it. Its date is "
        "that of its first public version, preprints included.",
        [_figure(stages, simulated) if context.log else None, _fates(stages), _sources(context)],
    )


def flow(log: Sequence[LogEntry], *, checked: bool) -> list[Stage]:
    reasons = Counter(sorted(entry.reason for entry in log if entry.status != "admitted"))
    steps = [
        ("records", set(_BY_RECORD)),
        *([("candidates", set(_BY_PREPRINT))] if checked else []),
        ("no early version found" if checked else "candidates", set(reasons)),
        ("tasks", set()),
    ]
    stages, remaining = [], len(log)
    for name, own in steps:
        left = {
            _WORDS.get(reason, reason.replace("_", " ")): reasons.pop(reason)
            for reason, _ in reasons.most_common()
            if reason in own
        }
        stages.append(Stage(name, remaining, left))
        remaining -= sum(left.values())
    return stages


def _figure(stages: list[Stage], simulated: bool) -> Figure:
    return Figure(
        name="papers",
        title="The flow of papers",
        caption="Every record is counted once, under the first reason that kept it out.",
        description=", then ".join(f"{stage.count:,} {stage.name}" for stage in stages),
        svg=draw_flow(stages, simulated=simulated),
    )


def _fates(stages: list[Stage]) -> Table:
    fates = [pair for stage in stages for pair in stage.left.items()]
    return Table(
        name="papers",
        title="The fate of every record",
        caption="The table cohort_log gives the reason for each paper.",
        columns=[Column("Fate"), Column("Records", "count")],
        rows=[*fates, ("became a task", stages[-1].count)] if stages[0].count else [],
        folded=True,
    )


def _sources(context: Context) -> Table:
    return Table(
        name="preprint-sources",
        title="What each source knew of earlier versions",
        caption="Papers by the source's answer. No answer is never taken to mean no preprint.",
        columns=[
            Column("Source"),
            *(Column(title, "count") for title in ("Version found", "None found", "No answer")),
        ],
        rows=[
            [SOURCES[source], *(answers.get(status, 0) for status in ("found", "none", "unknown"))]
            for source, answers in sorted(context.preprint_answers.items())
        ],
        folded=True,
    )
