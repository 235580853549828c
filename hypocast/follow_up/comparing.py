"""Selected against rejected hypotheses. An unknown one is never counted as either outcome."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from hypocast.follow_up.rounds import Round
from hypocast.follow_up.status import Dossier
from hypocast.follow_up.tables import RoundEstimate, Status
from hypocast.statistics.estimate import Estimate, Rows, sentences
from hypocast.statistics.resampling import Bootstrap, Draws, divide

# An undecided match may be a match, so it stays out of the main comparison.
_GROUPS = {"unmatched": ("non_match", "no_reference"), "matched": ("match", "undecided")}
_COUNTS: dict[str, Callable[[Status], bool]] = {
    "registered": lambda each: True,
    "supported": lambda each: each.state == "supported",
    "contradicted": lambda each: each.state == "contradicted",
    "unknown": lambda each: each.state == "unknown",
    "conflicting": lambda each: each.conflicting,
}
_NONE_DECIDED = "No hypothesis is supported or contradicted."
_EMPTY_SIDE = "This side has no hypothesis."


def compare(dossier: Dossier, current: Round) -> list[RoundEstimate]:
    bootstrap = Bootstrap(current.resamples, current.seed)
    cohorts = sorted({each.cohort for each in dossier.entries})
    views = {
        "follow_up": dossier.statuses(current),
        "follow_up_blind": dossier.blind().statuses(current),
        "follow_up_independent": dossier.independent().statuses(current),
    }
    estimates = []
    for cohort in [*cohorts, *[""] * (len(cohorts) > 1)]:
        entries = [each for each in dossier.entries if cohort in ("", each.cohort)]
        due = max(each.final_analysis for each in entries)
        note = "" if current.day >= due else f"Interim: the final analysis is on {due}."
        rules = {each.rule for each in entries}
        shared = {"seed": current.seed, "simulated": any(each.simulated for each in entries)}
        for analysis, statuses in views.items():
            rows = Rows(analysis, note=note, rule=min(rules) if len(rules) == 1 else None)
            own = [each for each in statuses if cohort in ("", each.cohort)]
            estimates += [
                RoundEstimate(
                    **vars(each) | shared, round=current.name, cohort=cohort, final=not note
                )
                for each in compare_sides(rows, own, bootstrap)
            ]
    return estimates


def compare_sides(
    rows: Rows, statuses: Sequence[Status], bootstrap: Bootstrap
) -> Iterator[Estimate]:
    """Whole tasks are resampled, the same ones for both sides."""
    for group, matches in _GROUPS.items():
        members = [each for each in statuses if each.source_match in matches]
        if not (tasks := sorted({each.task_id for each in members})):
            continue
        of_group = rows.at(n_tasks=len(tasks), note=sentences(rows.note, _gaps(members)))
        shares: dict[str, list[Draws]] = {"share_tested": [], "share_supported": []}
        for side, selected in (("selected", True), ("rejected", False)):
            of_side = of_group.at(subject=f"{group}: {side}")
            totals = _totals(
                [each for each in members if each.selected == selected], tasks, bootstrap
            )
            yield from (of_side.exact(metric, draws[0]) for metric, draws in totals.items())
            decided = totals["supported"] + totals["contradicted"]
            for metric, above, below, if_empty in (
                (
                    "share_tested",
                    decided + totals["conflicting"],
                    totals["registered"],
                    _EMPTY_SIDE,
                ),
                ("share_supported", totals["supported"], decided, _NONE_DECIDED),
            ):
                shares[metric].append(divide(above, below))
                yield of_side.ratio(metric, above, below, if_empty)
        difference = of_group.at(subject=f"{group}: selected - rejected")
        for metric, (first, second) in shares.items():
            yield difference.estimate(metric, first - second, "One side has no such share.")


def _totals(side: Sequence[Status], tasks: Sequence[str], bootstrap: Bootstrap) -> dict[str, Draws]:
    counts = (Counter(each.task_id for each in side if test(each)) for test in _COUNTS.values())
    totals = bootstrap.totals(*([count[task] for task in tasks] for count in counts))
    return dict(zip(_COUNTS, totals, strict=True))


def _gaps(members: Sequence[Status]) -> str:
    count = sum(each.search != "complete" for each in members)
    return f"Hypotheses with a capped search or none: {count}." if count else ""
