"""Selected against rejected hypotheses. An unknown one is never counted as either outcome."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from hypocast.follow_up.rounds import Round
from hypocast.follow_up.status import Dossier
from hypocast.follow_up.tables import RoundEstimate, Status
from hypocast.statistics.estimate import Estimate, Rows, sentences
from hypocast.statistics.resampling import Bootstrap, Draws, divide

Counted = Callable[[Status], bool]

# An undecided match may be a match, so it stays out of the main comparison.
_GROUPS = {"unmatched": ("non_match", "no_reference"), "matched": ("match", "undecided")}
_COUNTS: dict[str, Counted] = {
    "registered": lambda each: True,
    "supported": lambda each: each.state == "supported",
    "contradicted": lambda each: each.state == "contradicted",
    "unknown": lambda each: each.state == "unknown",
    "conflicting": lambda each: each.conflicting,
}
_SHARES: dict[str, tuple[Counted, Counted, str]] = {
    "share_tested": (
        lambda each: each.state != "unknown" or each.conflicting,
        _COUNTS["registered"],
        "This side has no hypothesis.",
    ),
    "share_supported": (
        _COUNTS["supported"],
        lambda each: each.state != "unknown",
        "No hypothesis is supported or contradicted.",
    ),
}
_LEAST_TASKS = 10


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
        shared: dict[str, Any] = {
            "seed": current.seed,
            "simulated": any(each.simulated for each in entries),
        }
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
        sides = {
            side: _Side([each for each in members if each.selected == selected], tasks, bootstrap)
            for side, selected in (("selected", True), ("rejected", False))
        }
        for name, side in sides.items():
            of_side = of_group.at(subject=f"{group}: {name}")
            for metric, counted in _COUNTS.items():
                yield of_side.exact(metric, sum(map(counted, side.statuses)))
            for metric, (above, below, if_empty) in _SHARES.items():
                share = of_side.ratio(metric, side.total(above), side.total(below), if_empty)
                yield _unless_thin(share, side.tasks_with(below))
        difference = of_group.at(subject=f"{group}: selected - rejected")
        for metric, (above, below, _) in _SHARES.items():
            first, second = (divide(s.total(above), s.total(below)) for s in sides.values())
            estimate = difference.estimate(metric, first - second, "One side has no such share.")
            yield _unless_thin(estimate, min(side.tasks_with(below) for side in sides.values()))


@dataclass(frozen=True)
class _Side:
    statuses: Sequence[Status]
    tasks: Sequence[str]
    bootstrap: Bootstrap

    def total(self, counted: Counted) -> Draws:
        counts = Counter(each.task_id for each in self.statuses if counted(each))
        draws: Draws = self.bootstrap.totals([counts[task] for task in self.tasks])[0]
        return draws

    def tasks_with(self, counted: Counted) -> int:
        return len({each.task_id for each in self.statuses if counted(each)})


def _unless_thin(estimate: Estimate, tasks: int) -> Estimate:
    """Early in a period a share rests on a few tasks, whose resamples would look far too sure."""
    if estimate.ci_low is None or tasks >= _LEAST_TASKS:
        return estimate
    note = sentences(
        f"No interval: a share rests on fewer than {_LEAST_TASKS} tasks.", estimate.note
    )
    return replace(estimate, ci_low=None, ci_high=None, note=note)


def _gaps(members: Sequence[Status]) -> str:
    count = sum(each.search != "complete" for each in members)
    return f"Hypotheses with a capped search or none: {count}." if count else ""
