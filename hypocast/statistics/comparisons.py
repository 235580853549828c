"""Match rates compared on common tasks: methods, generators, repeats and panels of judges."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from hypocast.statistics.estimate import THRESHOLDS, Estimate, Rows, Threshold, undecided_caveat
from hypocast.statistics.match_rates import panel_rates, rate
from hypocast.statistics.resampling import divide
from hypocast.statistics.significance import paired_permutation_p, with_holm
from hypocast.statistics.view import Group, View

BASELINE_METHOD = "single"
_SIGNIFICANT = 0.05


def method_pairs(methods: Iterable[str]) -> list[tuple[str, str]]:
    """Each pair once, as (method, what it is compared with); `single` is always the latter."""
    ordered = sorted(set(methods), key=lambda method: (method != BASELINE_METHOD, method))
    return [(later, earlier) for earlier, later in combinations(ordered, 2)]


def paired_difference(
    view: View, rows: Rows, metric: str, differences: NDArray[np.float64], scale: int = 1
) -> Estimate:
    """The mean of one difference per cluster, over `scale`, with its permutation test."""
    total, pairs = view.bootstrap.totals(differences, np.full(len(differences), scale))
    p_value = paired_permutation_p(differences, view.settings.permutations, view.settings.seed)
    at = rows.at(n_tasks=len(differences))
    return at.estimate(metric, divide(total, pairs), "There is nothing in common.", p_value=p_value)


def _rate_difference(
    view: View, rows: Rows, differences: NDArray[np.float64]
) -> Iterator[Estimate]:
    yield paired_difference(view, rows, "difference", differences, view.design.set_size)
    if len(differences):
        for metric, sign in (("tasks_won", 1), ("tasks_lost", -1), ("tasks_tied", 0)):
            yield rows.exact(metric, np.sum(np.sign(differences) == sign), n_tasks=len(differences))


def _compare(
    view: View, rows: Rows, one: Group, other: Group, threshold: Threshold, *, clean: bool = False
) -> Iterator[Estimate]:
    common = one.clean & other.clean if clean else one.asked & other.asked
    gained = one.per_task(view.match(one, threshold)) - other.per_task(view.match(other, threshold))
    at = rows.at(generator=one.generator, method=one.method, threshold=threshold)
    undecided = sum(g.per_task(view.undecided(g, threshold))[common].sum() for g in (one, other))
    return _rate_difference(view, at.noting(undecided_caveat(int(undecided))), gained[common])


def _method_family(
    view: View, rows: Rows, groups: Sequence[Group], *, clean: bool = False
) -> Iterator[Estimate]:
    """Every pair of methods within each generator, as one Holm family per threshold."""
    by_key = {(group.generator, group.method): group for group in groups}
    pairs = [
        (by_key[generator, one], by_key[generator, other])
        for generator in sorted({group.generator for group in groups})
        for one, other in method_pairs(g.method for g in groups if g.generator == generator)
    ]
    for threshold in THRESHOLDS:
        yield from with_holm(
            estimate
            for one, other in pairs
            for estimate in _compare(
                view,
                rows.at(subject=other.method + rows.subject),
                one,
                other,
                threshold,
                clean=clean,
            )
        )


def _families(view: View) -> tuple[list[Group], list[Group]]:
    """Repeats are a family of their own, so that adding one changes no earlier p-value."""
    return view.original_groups, [g for g in view.judged_groups if g.generator in view.repeats]


def method_differences(view: View) -> Iterator[Estimate]:
    originals = view.original_groups
    for family in _families(view):
        yield from _method_family(view, Rows("method_difference"), family)
    for generator in sorted(set(view.settings.holm_without)):
        rows = Rows("method_difference_without", subject=f":{generator}")
        yield from _method_family(view, rows, [g for g in originals if g.generator != generator])


def without_interrupted_sets(view: View) -> Iterator[Estimate]:
    """Rates and method differences without the sets in which a stage was refused or cut off."""
    for family in _families(view):
        yield from _method_family(view, Rows("method_difference_clean"), family, clean=True)
    for group in view.judged_groups:
        for threshold in THRESHOLDS:
            rows = Rows("match_rate_clean", group.generator, group.method, threshold=threshold)
            yield rate(view, rows, "rate", group, view.outcomes.match[threshold], group.clean)


def repeated_generation(view: View) -> Iterator[Estimate]:
    """A repeat less its original, with Holm over its methods."""
    by_key = {(group.generator, group.method): group for group in view.judged_groups}
    for repeat, original in sorted(view.repeats.items()):
        rows = Rows("repeat_generation", subject=original)
        for threshold in THRESHOLDS:
            yield from with_holm(
                estimate
                for (generator, method), group in by_key.items()
                if generator == repeat and (original, method) in by_key
                for estimate in _compare(view, rows, group, by_key[original, method], threshold)
            )


def generator_differences(view: View) -> Iterator[Estimate]:
    """Every pair of generators within a method, and the ranks that those tests support."""
    for method in sorted({group.method for group in view.original_groups}):
        groups = [group for group in view.original_groups if group.method == method]
        for threshold in THRESHOLDS if len(groups) > 1 else ():
            family = with_holm(
                estimate
                for one, other in combinations(groups, 2)
                for estimate in _compare(
                    view,
                    Rows("generator_difference", subject=other.generator),
                    one,
                    other,
                    threshold,
                )
            )
            yield from family
            for group in groups:
                rows = Rows("generator_rank", group.generator, method, threshold=threshold)
                yield from _rank(rows, [row for row in family if row.metric == "difference"])


def _rank(rows: Rows, tests: Sequence[Estimate]) -> Iterator[Estimate]:
    """The best and worst place that no significant difference rules out."""
    own = [row for row in tests if rows.generator in (row.generator, row.subject)]
    ahead, tied, apart = 0, [], []
    for row in own:
        is_first = row.generator == rows.generator
        other = row.subject if is_first else row.generator
        if row.value is None or row.p_holm is None:
            apart.append(other)
        elif row.p_holm >= _SIGNIFICANT:
            tied.append(other)
        else:
            ahead += (row.value < 0) == is_first
    rows = rows.noting(f"Tied with {', '.join(tied)}." if tied else "")
    rows = rows.noting(f"No task in common with {', '.join(apart)}." if apart else "")
    if len(apart) == len(own):
        yield rows.empty("rank", "")
        return
    yield rows.exact("rank", 1 + ahead)
    yield rows.exact("rank_at_worst", 1 + ahead + len(tied) + len(apart))


def panel_versions(view: View) -> Iterator[Estimate]:
    """Rates by each further panel, and their difference from the original where both decided."""
    for name, outcomes in view.panel_versions.items():
        for group in (group for group in view.groups if group.generator in outcomes.panel):
            rows = Rows("match_rate_panel", group.generator, group.method, name)
            yield from panel_rates(view, rows, group, outcomes)
            for threshold in THRESHOLDS:
                open_ = outcomes.undecided[threshold] | view.outcomes.undecided[threshold]
                common = group.asked & ~group.tasks_of(open_[group.span])
                gained = outcomes.match[threshold][group.span] * 1 - view.match(group, threshold)
                at = rows.at(analysis="panel_difference", threshold=threshold)
                yield from _rate_difference(view, at, group.per_task(gained)[common])
