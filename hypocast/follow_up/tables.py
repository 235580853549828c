"""The tables of follow-up. `entry` is a hypothesis's number in the registry."""

from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Annotated, Literal

from hypocast.models.questions import AnswerStatus
from hypocast.statistics.estimate import STATISTICS, Estimate
from hypocast.storage.schema import Range, Table

SourceMatch = Literal["match", "non_match", "undecided", "no_reference"]
Screening = Literal[
    "relevant", "irrelevant", "unscreened", "source_paper", "review", "retracted", "no_abstract"
]
Agreement = Literal["agrees", "differs", "not_stated"]
Direction = Literal["supports", "contradicts", "mixed", "none"]
Result = Literal["supports", "contradicts", "mixed", "no_test"]
Finding = Literal["supports", "contradicts", "mixed", "no_test", "undecided"]
Standing = Literal[
    "prospective", "before_registration", "after_period", "date_unknown", "source_paper", "review",
    "retracted",
]  # fmt: skip
State = Literal["supported", "contradicted", "unknown"]

CONDITIONS = ("intervention", "system", "readout", "conditions")


@dataclass(frozen=True, kw_only=True)
class Listed:
    """What is copied from a study when its list is put up for registration."""

    registration: Annotated[str, "The cohort and the number of its registration, as `cohort/1`."]
    hypothesis_id: Annotated[str, "The hypothesis."]
    task_id: Annotated[str, "Its task."]
    background: Annotated[str, "The task's background."]
    question: Annotated[str, "The task's question."]
    text: Annotated[str, "The hypothesis."]
    generator: Annotated[str, "Who proposed it."]
    method: Annotated[str, "The generation scheme."]
    selected: Annotated[bool, "True if the rule selected it; false if drawn from the rejected."]
    rejected_in_set: Annotated[int, "The rejected hypotheses that the draw was from.", Range(0)]
    rule: Annotated[str, "The rule's name."]
    rule_definition: Annotated[str, "Its gate, panel and votes, as JSON."]
    rule_frozen_at: Annotated[datetime | None, "When the rule was frozen."]
    forecasts: Annotated[
        tuple[str, ...], "Each as 'predictor prompt answer time', at its original time."
    ]
    models: Annotated[tuple[str, ...], "Each model involved, as 'name vendor id cutoff'."]
    source_match: Annotated[SourceMatch, "Whether it matched the result of its task's paper."]
    source_ids: Annotated[tuple[str, ...], "The PMID and DOI of that paper."]
    source_title: Annotated[str, "Its title."]
    source_authors: Annotated[tuple[str, ...], "Its authors."]
    screener: Annotated[str, "Who writes the criteria and screens new papers."]
    judges: Annotated[tuple[str, ...], "Who assesses new papers."]
    imported: Annotated[bool, "Whether the forecasts were made elsewhere and imported."]
    simulated: Annotated[bool, "Whether any model or paper behind it was simulated."]

    @property
    def cohort(self) -> str:
        return self.registration.partition("/")[0]


@dataclass(frozen=True, kw_only=True)
class Entry(Listed):
    """One hypothesis as it was frozen for follow-up."""

    entry: Annotated[int, "Its place in the study's chain, from 1.", Range(1)]
    intervention: Annotated[str, "What evidence must have changed."]
    system: Annotated[str, "The biological system that it must have been changed in."]
    readout: Annotated[str, "What must have been measured, and the direction expected."]
    conditions: Annotated[str, "The conditions that must have held."]
    query: Annotated[str, "Its PubMed query; empty if the model gave no usable criteria."]
    criterion: Annotated[str, "How evidence becomes a state."]
    prompts_digest: Annotated[str, "A digest of the prompts that assess papers."]
    registered_at: Annotated[datetime, "When it was frozen, by the clock."]
    registered_on: Annotated[date, "The study's day then. Only later papers are prospective."]
    search_from: Annotated[date, "The first day whose PubMed records are read."]
    period_end: Annotated[date, "The last day on which evidence may first become public."]
    final_analysis: Annotated[date, "The day of the final analysis, when searching ends."]
    previous_hash: Annotated[str, "The hash of the entry before; empty for the first."]
    entry_hash: Annotated[str, "SHA-256 of all the other columns."]


@dataclass(frozen=True, kw_only=True)
class InRound:
    round: Annotated[str, "The follow-up round."]
    cohort: Annotated[str, "The hypothesis's cohort."]
    entry: Annotated[int, "Its number in `registry`.", Range(1)]
    hypothesis_id: Annotated[str, "The hypothesis."]


@dataclass(frozen=True, kw_only=True)
class Search(InRound):
    """One hypothesis's query in one round."""

    since: Annotated[date, "The first day searched."]
    hits: Annotated[int, "Records that PubMed counted.", Range(0)]
    unread: Annotated[int, "New records left unread. Above 0, the query was capped.", Range(0)]


@dataclass(frozen=True, kw_only=True)
class Publication(InRound):
    """One new record that a hypothesis's query found."""

    paper_id: Annotated[str, "Its PMID."]
    title: Annotated[str, "Its title."]
    screening: Annotated[
        Screening, "`relevant` goes to the judges, as does `unscreened`: the screen gave no answer."
    ]
    reason: Annotated[str, "Why."]
    call_keys: Annotated[tuple[str, ...], "The keys in `calls` of the screen's replies."] = ()


@dataclass(frozen=True, kw_only=True)
class Vote(InRound):
    """One judge's reading of one paper for one hypothesis. With no answer, all of it is empty."""

    paper_id: Annotated[str, "The paper's PMID."]
    judge: Annotated[str, "Who read it."]
    status: Annotated[AnswerStatus, "How the question ended."]
    reason: Annotated[str, "The judge's reason, or why there is no answer."]
    tested: Annotated[bool | None, "Whether the paper's own experiments tested it."] = None
    intervention: Annotated[Agreement | None, "Against the registered intervention."] = None
    system: Annotated[Agreement | None, "Against the registered system."] = None
    readout: Annotated[Agreement | None, "Against the registered readout."] = None
    conditions: Annotated[Agreement | None, "Against the registered conditions."] = None
    direction: Annotated[Direction | None, "Which way the result points."] = None
    quotation: Annotated[str, "The words that show it, verified to be in the abstract."] = ""
    call_keys: Annotated[tuple[str, ...], "The keys in `calls` of the judge's replies."] = ()


@dataclass(frozen=True, kw_only=True)
class Evidence(InRound):
    """What one paper says of one hypothesis. A later round adds a row if its standing changes."""

    paper_id: Annotated[str, "The paper's PMID."]
    doi: Annotated[str | None, "Its DOI."]
    title: Annotated[str, "Its title."]
    abstract: Annotated[str, "Its abstract, as the judges saw it."]
    finding: Annotated[Finding, "What most judges found; `undecided` without a majority."]
    quotation: Annotated[str, "The words that show it, verified to be in the abstract."]
    judges: Annotated[tuple[str, ...], "Who was asked."]
    deviation: Annotated[str, "How the assessment departed from what was registered."]
    standing: Annotated[Standing, "Only `prospective` evidence can change a state."]
    detail: Annotated[str, "Why it has that standing."]
    first_public: Annotated[date | None, "Its first public day, preprints included."]
    earlier_versions: Annotated[tuple[str, ...], "The ids of its preprints."]
    source_authors: Annotated[bool, "Whether it shares an author with the task's own paper."]


@dataclass(frozen=True, kw_only=True)
class PersonRecord(InRound):
    """A lab result, or a person's correction of the judges' finding on a paper."""

    number: Annotated[int, "The record's number, from 1.", Range(1)]
    paper_id: Annotated[str | None, "The PMID that a correction is about; empty for a lab result."]
    finding: Annotated[Result, "What the person found."]
    note: Annotated[str, "What was done, or why the judges were wrong."]
    recorded_by: Annotated[str, "Who says so."]
    recorded_at: Annotated[datetime, "When it was recorded, by the clock."]
    day: Annotated[date, "The day of the result."]
    replaces: Annotated[int | None, "The earlier record that it withdraws."]


@dataclass(frozen=True, kw_only=True)
class Status(InRound):
    """Where one registered hypothesis stands after one round."""

    day: Annotated[date, "The round's day."]
    task_id: Annotated[str, "Its task."]
    selected: Annotated[bool, "Whether the rule selected it."]
    source_match: Annotated[SourceMatch, "Whether it matched the result of its task's paper."]
    state: Annotated[State, "`unknown` with no prospective evidence, or with evidence both ways."]
    previous_state: Annotated[State, "Its state before this round."]
    conflicting: Annotated[bool, "Whether the evidence points both ways."]
    supporting: Annotated[tuple[str, ...], "The papers and lab results that count for it."]
    contradicting: Annotated[tuple[str, ...], "Those that count against it."]
    earlier: Annotated[tuple[str, ...], "Tests public before registration, which do not count."]
    unsettled: Annotated[tuple[str, ...], "Papers that the judges left undecided, or undated."]
    source_authors: Annotated[bool, "Whether any that counts shares an author with its paper."]
    search: Annotated[
        Literal["complete", "capped", "no_query"], "Whether every record found has been read."
    ]
    simulated: Annotated[bool, "Whether any model or paper behind it was simulated."]


@dataclass(frozen=True, kw_only=True)
class RoundEstimate(Estimate):
    """One estimate of selected against rejected hypotheses, after one round."""

    round: Annotated[str, "The follow-up round."]
    cohort: Annotated[str, "The cohort; empty for several together."]
    final: Annotated[bool, "Whether the registered day of the final analysis has come."]


_PAIR = ("entry", "paper_id")

REGISTRY = Table("registry", Entry, key=("hypothesis_id",))
SEARCHES = Table("follow_up_searches", Search, key=("entry",))
NEW_PUBLICATIONS = Table("new_publications", Publication, key=_PAIR)
EVIDENCE = Table("evidence", Evidence, key=_PAIR)
EVIDENCE_VOTES = Table("evidence_votes", Vote, key=(*_PAIR, "judge"))
PERSON_RECORDS = Table("follow_up_records", PersonRecord, key=("number",))
HYPOTHESIS_STATUS = Table("hypothesis_status", Status, key=("entry",))
CURRENT_STATUS = replace(HYPOTHESIS_STATUS, name="current_status")
"""The rows of the latest round that has ended. It has no partitions."""
FOLLOW_UP_STATISTICS = Table("follow_up_statistics", RoundEstimate, key=("cohort", *STATISTICS.key))
"""`analysis` is `follow_up`, `follow_up_blind` (without people's records) or
`follow_up_independent` (nor the source papers' authors). `subject` is a group, `unmatched` (the
main one) or `matched`, then `: selected`, `: rejected` or `: selected - rejected`. `metric` is
`registered`, `supported`, `contradicted`, `unknown`, `conflicting`, `share_tested` or
`share_supported`."""
