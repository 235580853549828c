"""Each frozen rule over all the tasks that came after it, across cohorts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from hypocast.results import Results
from hypocast.selection.rule import NO, YES, Mask, Stages
from hypocast.statistics.estimate import THRESHOLDS, Estimate, Rows, in_key_order, skipped
from hypocast.statistics.provenance import explained_evidence
from hypocast.statistics.resampling import Indices
from hypocast.statistics.samples import Sample
from hypocast.statistics.selection import LIST_MEASURES, Selection, selections, stage_estimates
from hypocast.statistics.versions import Version, cluster_numbers, versions_of
from hypocast.statistics.view import View

POOLED = "pooled_selection"


@dataclass(frozen=True)
class _Part:
    """The hypotheses of one cohort, generator and method that count."""

    selection: Selection
    cluster: Indices
    counted: Mask


def pooled_statistics(results_by_cohort: Mapping[str, Results]) -> list[Estimate]:
    """Every rule's stages on new tasks only: in all, and for each generator and method.

    Cohorts that differ in a rule, a model or the judging are pooled apart. A rule that has met no
    new task leaves a `skipped` row. The first cohort by name gives the resamples and the seed.
    """
    views = [
        View(replace(results, design=results.design.model_copy(update={"cohort": name})))
        for name, results in sorted(results_by_cohort.items())
    ]
    rules = sorted({name for view in views for name in view.design.named_rules})
    clusters = cluster_numbers(views)
    found = [row for name in rules for row in _pooled_rule(views, name, clusters)]
    if not any(row.analysis == POOLED for row in found):
        reason = "No rule has met new tasks yet." if rules else "No cohort has a selection rule."
        found.append(_stamped(skipped(POOLED, reason), views))
    return in_key_order(found)


def _stamped(row: Estimate, views: Sequence[View]) -> Estimate:
    return replace(row, simulated=any(view.results.simulated for view in views))


def _pooled_rule(
    views: Sequence[View], name: str, clusters: Mapping[View, Indices]
) -> Iterator[Estimate]:
    using = [view for view in views if name in view.design.named_rules]
    applied = [
        one
        for view in using
        for one in selections(view, name)
        if one.stages.pool.any()
        and view.judged(one.group)
        and one.group.generator not in view.repeats
    ]
    # A task on which the rule was chosen is not new in a later cohort either.
    chose = {d.cohort.casefold() for v in using for d in v.design.named_rules[name].chosen_on or ()}
    old = {one.view for one in applied if one.evidence != "new_tasks"}
    old |= {view for view in views if view.design.cohort.casefold() in chose}
    seen = np.concatenate([np.empty(0, np.intp), *(clusters[view] for view in old)])
    new = [
        _Part(one, cluster, counted)
        for one in applied
        for cluster in [clusters[one.view][one.group.task]]
        if (counted := one.stages.pool & ~np.isin(cluster, seen)).any()
    ]
    if not new:
        row = skipped(f"{POOLED}:{name}", f"The rule has met no new tasks. {_why_not(applied)}")
        yield _stamped(replace(row, rule=name), using)
    for version in versions_of(name, [part.selection for part in new]):
        parts = list(_once_each([part for part in new if part.selection.view in version.views]))
        seed = version.views[0].settings.seed
        for row in _pooled_version(name, version, parts):
            yield _stamped(replace(row, seed=seed), version.views)


def _why_not(applied: Sequence[Selection]) -> str:
    reasons: dict[str, str] = {}
    for one in applied:
        evidence, reason = explained_evidence(one.view, one.name, one.group)
        shared = "Its tasks are also in a cohort on which the rule may have been chosen."
        reasons.setdefault(one.view.design.cohort, shared if evidence == "new_tasks" else reason)
    listed = " ".join(f"{cohort}: {reason}" for cohort, reason in reasons.items())
    return listed or "No cohort has both its forecasts and verdicts."


def _once_each(parts: Sequence[_Part]) -> Iterator[_Part]:
    """A generator's set for a task counts in the first cohort that has it."""
    taken: dict[tuple[str, str], Indices] = {}
    for part in parts:
        key = (part.selection.group.generator, part.selection.group.method)
        earlier = taken.get(key, np.empty(0, np.intp))
        counted = part.counted & ~np.isin(part.cluster, earlier)
        taken[key] = np.union1d(earlier, part.cluster[counted])
        if counted.any():
            yield replace(part, counted=counted)


def _pooled_version(name: str, version: Version, parts: Sequence[_Part]) -> Iterator[Estimate]:
    rows = Rows(POOLED, subject=f"{version.label}:", rule=name, evidence="new_tasks")
    rows = rows.noting(version.note)
    groups = [part.selection.group for part in parts]
    generators = ", ".join(sorted({group.generator for group in groups}))
    methods = ", ".join(sorted({group.method for group in groups}))
    yield from _estimates(rows.noting(f"Generators: {generators}. Methods: {methods}."), parts)
    for key in sorted({(group.generator, group.method) for group in groups}):
        own = [p for p, g in zip(parts, groups, strict=True) if (g.generator, g.method) == key]
        yield from _estimates(rows.at(generator=key[0], method=key[1]), own)


def _estimates(rows: Rows, parts: Sequence[_Part]) -> Iterator[Estimate]:
    chosen = [part.selection for part in parts]
    cluster = np.concatenate([part.cluster for part in parts])
    counted = np.concatenate([part.counted for part in parts])
    stages = Stages(*np.hstack([list(vars(one.stages).values()) for one in chosen]))
    coins = np.concatenate([one.view.coins[one.group.span] for one in chosen])
    bootstrap = chosen[0].view.bootstrap
    sample = Sample(bootstrap, cluster, counted)
    tossed = Sample(bootstrap, cluster, counted & (coins >= NO))
    cohorts = sorted({one.view.design.cohort for one in chosen})
    rows = rows.at(n_tasks=sample.clusters).noting(f"Cohorts: {', '.join(cohorts)}.")
    yield rows.at(subject=f"{rows.subject}pool").exact("cohorts", len(cohorts))
    for threshold in THRESHOLDS:
        at = rows.at(threshold=threshold)
        match = np.concatenate([one.view.match(one.group, threshold) for one in chosen])
        undecided = np.concatenate([one.view.undecided(one.group, threshold) for one in chosen])
        yield from stage_estimates(at, sample, stages, match, undecided)
        if tossed.clusters:
            control = tossed.confusion(coins == YES, match)
            at = at.at(subject=f"{rows.subject}random_control", n_tasks=tossed.clusters)
            yield from control.estimates(at, LIST_MEASURES)
            final = tossed.confusion(stages.final, match)
            yield from final.differences(control, at.at(subject=f"{rows.subject}final"), ("ppv",))
