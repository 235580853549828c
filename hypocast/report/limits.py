"""What a reader must know before trusting the findings."""

from collections import Counter
from collections.abc import Iterator

from hypocast.report.context import Context
from hypocast.report.exhibits import Statement, joined, sentence
from hypocast.report.lookup import Statistics
from hypocast.report.numbers import Shown, counted, listed
from hypocast.report.sections.papers import SOURCES
from hypocast.results import Results
from hypocast.statistics.view import View
from hypocast.study.overlap import shared_roles

_FEW_TASKS = 20
_SET_ENDINGS = {
    "refused": "refused",
    "truncated": "cut off",
    "unreadable": "unreadable",
    "retired": "not asked, the model being retired",
}
# These have a limit of their own.
_TOLD_ELSEWHERE = ("roles_are_apart", "outside_judges")


def cohort_limits(view: View, stats: Statistics, context: Context) -> list[Statement]:
    limits = [
        *_rule(stats),
        *_labels(view, stats),
        *_constant_answers(stats),
        *_dates(view.results, context),
        *_gaps(view.results, stats),
        *_roles(view, context),
        *_checks(context),
    ]
    return [limit for limit in limits if limit.text]


def _rule(stats: Statistics) -> Iterator[Statement]:
    main = {row.rule for row in stats.rows("selection", "ppv", "final")}
    marks = [row for row in stats.rows("provenance", "new_tasks") if row.subject in main]
    if not marks:
        return
    reasons: dict[str, dict[str, None]] = {}
    for row in marks:
        reasons.setdefault(row.note, {})[row.generator] = None
    why = [
        reason if len(reasons) == 1 else f"For {listed(list(generators))}: {reason}"
        for reason, generators in reasons.items()
    ]
    if all(row.value for row in marks):
        yield Statement("The rule has met new tasks", joined(*why))
    else:
        warning = "Expect lower figures on tasks that had no part in choosing it."
        some = " throughout" if any(row.value for row in marks) else ""
        yield Statement(f"The rule has not met new tasks{some}", joined(*why, warning))


def _labels(view: View, stats: Statistics) -> Iterator[Statement]:
    if not view.results.verdicts:
        return
    kappa = stats.get("judge_agreement", "fleiss_kappa", subject="deciding")
    flips = stats.get("judge_agreement", "one_vote_flips", subject="deciding")
    agreement = stats.get("audit_agreement", "agreement", subject="panel")
    yield Statement(
        "Matches are model-labelled",
        joined(
            sentence("People agreed with the judges on {}.", Shown(agreement))
            if agreement and agreement.value is not None
            else "No audit by people supports them.",
            sentence(
                "The deciding judges agree with a kappa of {}, and one changed vote would reverse "
                "{} of outcomes.",
                Shown(kappa, "score"),
                Shown(flips),
            )
            if kappa and flips and kappa.value is not None
            else "",
            "A hypothesis that does not match one paper is not thereby refuted.",
        ),
    )
    yield from few_tasks(len(view.task_ids))


def few_tasks(count: int) -> Iterator[Statement]:
    if 0 < count < _FEW_TASKS:
        text = f"With {counted(count, 'task')}, intervals are only a rough guide."
        yield Statement("Few tasks", text)


def _constant_answers(stats: Statistics) -> Iterator[Statement]:
    said = [
        f"The judge {row.subject} gave every hypothesis the same score."
        for row in stats.rows("judge", "distinct_scores")
        if row.value == 1
    ]
    rates: dict[str, set[float]] = {}
    for row in stats.rows("predictor_short", "yes_rate"):
        if row.value is not None and row.subject != "random_control":
            rates.setdefault(row.subject, set()).add(row.value)
    said += [
        f"The predictor {name} always said {answer}."
        for name, own in sorted(rates.items())
        for answer, rate in (("no", 0), ("yes", 1))
        if own == {rate}
    ]
    if said:
        yield Statement("Constant answers", joined(*said, "Such answers tell nothing apart."))


def _dates(results: Results, context: Context) -> Iterator[Statement]:
    if not (results.tasks or results.hypotheses):
        return
    sources = [SOURCES[source] for source in SOURCES if source in context.preprint_answers]
    unused = [SOURCES[source] for source in SOURCES if source not in context.preprint_answers]
    fresh = sum(entry.provisional for entry in context.log if entry.status == "admitted")
    if sources:
        searched = (
            f"Preprints were looked for in {counted(len(sources), 'way')}: {listed(sources)}."
        )
    elif context.procedure and context.procedure.origin == "papers":
        searched = "No search for preprints stands behind these tasks."
    else:
        searched = "These results do not record a search for preprints: dates are taken as given."
    yield Statement(
        "What models could have seen",
        joined(
            searched,
            f"Not used: {listed(unused)}." if sources and unused else "",
            f"For {counted(fresh, 'paper')} the search is provisional, being too soon after "
            "publication."
            if fresh
            else "",
            "Training cutoffs are as declared, and a result may have been shown earlier in a talk "
            "or a thesis.",
        ),
    )


def _gaps(results: Results, stats: Statistics) -> Iterator[Statement]:
    if not stats.rows("match_rate", "rate"):
        return
    endings = Counter(str(row.status) for row in results.sets)
    failed = [f"{endings[key]} {words}" for key, words in _SET_ENDINGS.items() if key in endings]
    produced = stats.rows("match_rate", "produced")
    unwritten = sum((row.denominator or 0) - (row.numerator or 0) for row in produced)
    undecided = sum(row.value or 0 for row in stats.rows("match_rate", "undecided"))
    unscored = sum(row.value or 0 for row in stats.rows("judge", "missing"))
    gaps = [row for row in stats.rows("selection", "gap_tasks", "pool") if row.value]
    said = [
        f"Of {counted(len(results.sets), 'set')} of hypotheses: {listed(failed)}."
        if failed
        else "",
        f"Hypotheses never written, and counted as non-matches: {unwritten:,.0f}."
        * bool(unwritten),
        f"Scores not given: {unscored:,.0f}." * bool(unscored),
        f"Outcomes undecided, and counted as non-matches: {undecided:,.0f}." * bool(undecided),
        "Sets left out of selection because a predictor gave no forecast: "
        f"{sum(row.value or 0 for row in gaps):,.0f}."
        if gaps
        else "",
    ]
    whole = "Every hypothesis that was asked for was written and scored."
    yield Statement("Gaps and refusals", joined(*said) or whole)


def _roles(view: View, context: Context) -> Iterator[Statement]:
    own = [
        f"{judge} decides outcomes of {generator}, and both are from the same vendor."
        for generator, judges in sorted(view.outcomes.panel.items())
        for judge in judges
        if judge in view.vendors and view.vendors[judge] == view.vendors.get(generator)
    ]
    if own:
        text = "Judges may favour their own vendor's hypotheses, which would raise its match rate."
        yield Statement("Judges from the same vendor", text, own)
    overlaps = _overlaps(view) if context.overlaps is None else context.overlaps
    if overlaps:
        text = (
            "Some models or vendors both forecast and judge, or both write tasks and answer them. "
            "Shared taste could then pass for foresight."
        )
        yield Statement("Roles overlap", text, overlaps)


def _overlaps(view: View) -> list[str]:
    holders = {"judge": view.scores.judges, "predictor": sorted({n for n, _ in view.forecasts})}
    # A model whose vendor is not recorded can only overlap with itself.
    vendors = {name: name for names in holders.values() for name in names} | view.vendors
    return list(shared_roles(("judge", "predictor"), holders, vendors))


def _checks(context: Context) -> Iterator[Statement]:
    notes = [note for note in context.checks if note.check not in _TOLD_ELSEWHERE]
    for lead, verifiable, ending in (
        ("Checks warned", True, "gave a warning"),
        ("Not verifiable", False, "could not be made, which is not the same as passing"),
    ):
        if own := [note for note in notes if note.verifiable == verifiable]:
            names = listed(sorted({note.check.replace("_", " ") for note in own}))
            details = [f"{note.partition}: {note.message}" for note in own]
            yield Statement(lead, f"{counted(len(own), 'check')} {ending}: {names}.", details)
