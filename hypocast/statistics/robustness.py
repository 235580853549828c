"""Whether the rule's result survives a change of tasks, judges, predictors or forecasts."""

from collections.abc import Iterator

from hypocast.selection.rule import NO, YES, Rule
from hypocast.statistics.estimate import THRESHOLDS, Estimate, Rows
from hypocast.statistics.match_rates import rate
from hypocast.statistics.measures import kappa_between
from hypocast.statistics.samples import WHY_UNDEFINED
from hypocast.statistics.selection import LIST_MEASURES, Selection, main_selections, stage_estimates
from hypocast.statistics.view import View

_NOT_BOTH = "No set was answered both times."


def low_hint(view: View) -> Iterator[Estimate]:
    low = (view.hints == 0) | (view.hints == 1)
    for one in main_selections(view):
        within = one.stages.pool & low[one.group.task]
        for threshold in THRESHOLDS:
            rows = one.rows("selection_low_hint", within).at(threshold=threshold)
            if within.any():
                truth = view.match(one.group, threshold), view.undecided(one.group, threshold)
                yield from stage_estimates(rows, one.sample(within), one.stages, *truth)
            else:
                yield rows.at(subject="final").empty("ppv", "No task of the pool has a low hint.")


def each_judge_left_out(view: View) -> Iterator[Estimate]:
    """A match needs more than half of the judges who remain: both, when there were three."""
    chosen = {one.group: one for one in main_selections(view)}
    panel = {name: judges for name, judges in view.outcomes.panel.items() if len(judges) > 1}
    for judge in sorted({judge for judges in panel.values() for judge in judges}):
        others = {
            generator: tuple(name for name in judges if name != judge)
            for generator, judges in panel.items()
            if judge in judges
        }
        outcomes = view.outcomes_by(others, seats=view.design.deciding - 1)
        for group in view.judged_groups:
            if group.generator not in others or not outcomes.known(group.span):
                continue
            for threshold in THRESHOLDS:
                match = outcomes.match[threshold]
                rows = Rows(
                    "match_rate_without_judge", group.generator, group.method, judge, threshold
                )
                yield rate(view, rows, "rate", group, match, group.asked)
                if one := chosen.get(group):
                    rows = one.rows("selection_without_judge").at(
                        subject=judge, threshold=threshold
                    )
                    table = one.sample().confusion(one.stages.final, match[group.span])
                    yield from table.estimates(rows, LIST_MEASURES)


def without_own_vendor(view: View) -> Iterator[Estimate]:
    """The rule less the predictors from the generator's vendor, on the whole rule's pool."""
    for one in main_selections(view):
        vendor = view.vendors.get(one.group.generator)
        own = [name for name in one.rule.members if vendor and view.vendors.get(name) == vendor]
        reduced = _without(one.rule, own)
        left_out = f"Left out: {', '.join(own)}." if own else "No predictor shares the vendor."
        for threshold in THRESHOLDS:
            rows = one.rows("selection_without_own_vendor").at(threshold=threshold, note=left_out)
            if reduced is None:
                yield rows.at(subject="final").empty("ppv", "No predictor remains.")
                continue
            stages = view.stages(one.group, reduced)
            sample = one.sample(one.stages.pool & stages.pool)
            if sample.clusters != rows.n_tasks:
                rows = rows.noting("Sets that only the gate was asked about are left out.")
            truth = view.match(one.group, threshold), view.undecided(one.group, threshold)
            yield from stage_estimates(rows.at(n_tasks=sample.clusters), sample, stages, *truth)


def _without(rule: Rule, dropped: list[str]) -> Rule | None:
    gate = None if rule.gate in dropped else rule.gate
    panel = tuple(name for name in rule.panel if name not in dropped) or ((gate,) if gate else ())
    return Rule(gate, panel, min(rule.needed, len(panel))) if panel else None


def repeated_forecasts(view: View) -> Iterator[Estimate]:
    for group in view.groups:
        for repeat in (name for name in view.predictors(group) if name in view.repeats):
            again, first = view.votes(group, repeat), view.votes(group, view.repeats[repeat])
            sample = view.sample(group, (again >= NO) & (first >= NO))
            rows = Rows("repeat_forecasts", group.generator, group.method, repeat)
            rows = rows.at(n_tasks=sample.clusters)
            yield sample.share(rows, "agreement", again == first, _NOT_BOTH)
            agreement = kappa_between(sample, again == YES, first == YES)
            yield rows.estimate("kappa", agreement, "The answers never vary, or none are shared.")
    for one in main_selections(view):
        yield from _repeated_list(one)


def _repeated_list(one: Selection) -> Iterator[Estimate]:
    view, group = one.view, one.group
    answered = [name for name in reversed(view.predictors(group)) if name in view.repeats]
    again = {
        view.repeats[name]: name for name in answered if view.repeats[name] in one.rule.members
    }
    if not again:
        return
    stages = one.rule.apply(lambda name: view.votes(group, again.get(name, name)), group.task)
    common = one.stages.pool & stages.pool
    sample = one.sample(common)
    rows = one.rows("selection_repeat", common).noting(f"Repeated: {', '.join(sorted(again))}.")
    first, second = one.stages.final, stages.final
    both, before, either = sample.totals(first & second, first, first | second)
    yield rows.at(subject="repeat").ratio("selected_again", both, before, WHY_UNDEFINED["ppv"])
    yield rows.at(subject="repeat").ratio("jaccard", both, either, "Both lists are empty.")
    for threshold in THRESHOLDS:
        for subject, kept in (("original", first), ("repeat", second)):
            table = sample.confusion(kept, view.match(group, threshold))
            yield from table.estimates(rows.at(subject=subject, threshold=threshold), LIST_MEASURES)
