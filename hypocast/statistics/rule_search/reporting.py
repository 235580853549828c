"""The rule search as rows of the `statistics` table."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from hypocast.statistics.estimate import THRESHOLDS, Estimate, Rows, skipped
from hypocast.statistics.rule_search.choice import NO_RULE, RepeatedChoice, choose
from hypocast.statistics.rule_search.counts import METRICS, Counts, on_frontier
from hypocast.statistics.rule_search.scope import scope_of, searchable
from hypocast.statistics.rule_search.search import Search
from hypocast.statistics.view import Group, View

_FEW_TASKS = 20


def estimates(view: View) -> Iterator[Estimate]:
    """Every rule and the best one, for each generator and method with two or more predictors."""
    groups = [group for group in view.judged_groups if len(searchable(view, group)) > 1]
    if not groups:
        yield skipped("rule_search", "It needs verdicts, and forecasts by two or more predictors.")
    for group in groups:
        yield from _searched(view, group, exact_only=False)
        forecasts = [view.forecasts[name, "short"] for name in searchable(view, group)]
        if any(given.recovered[group.span].any() for given in forecasts):
            yield from _searched(view, group, exact_only=True)


def _searched(view: View, group: Group, *, exact_only: bool) -> Iterator[Estimate]:
    """The search without recovered answers only checks the winner, so it lists no other rule."""
    scope = scope_of(view, group, exact_only=exact_only)
    search = scope.search
    each = Rows(
        "rule_search",
        group.generator,
        group.method,
        n_tasks=search.n_tasks,
        evidence="chosen_on_these_data",
    )
    best = each.at(analysis="rule_choice_exact_only" if exact_only else "rule_choice")
    best = best.noting(scope.note)
    if not (search.n_tasks and search.rules):
        yield best.empty("variants", "No set has a forecast by every predictor.")
        return
    yield best.exact("variants", sum(map(len, search.rules)))
    yield best.exact("distinct_rules", len(search.rules))
    for threshold in THRESHOLDS:
        tasks = search.counts(view.match(group, threshold)[scope.pool])
        draws = tasks.resampled(view.bootstrap)
        yield from _best_rule(view, best.at(threshold=threshold), search, tasks, draws)
        if not exact_only:
            yield from _every_rule(view, each.at(threshold=threshold), search, draws)
            if threshold == THRESHOLDS[0]:
                yield from _sizes_and_costs(each, search, draws)


def _reported(view: View) -> list[str]:
    return list(dict.fromkeys(["ppv", "sensitivity", view.settings.search_objective]))


def _sizes_and_costs(rows: Rows, search: Search, draws: Counts) -> Iterator[Estimate]:
    for variants, selected in zip(search.rules, draws.selected, strict=True):
        size = rows.estimate("list_size", selected, "", denominator=float(draws.pool[0, 0]))
        for variant in variants:
            subject = variant.rule.describe()
            yield replace(size, subject=subject)
            yield replace(rows.exact("predictions", variant.cost), subject=subject)


def _every_rule(view: View, rows: Rows, search: Search, draws: Counts) -> Iterator[Estimate]:
    frontier = on_frontier(draws.selected[:, 0], draws.hits[:, 0])
    for index, variants in enumerate(search.rules):
        found = [_figure(rows, name, name, draws, index) for name in _reported(view)]
        found.append(rows.exact("on_frontier", frontier[index]))
        for variant in variants:
            subject = variant.rule.describe()
            yield from (replace(row, subject=subject) for row in found)


def _figure(rows: Rows, label: str, name: str, draws: Counts, rule: int) -> Estimate:
    metric, own = METRICS[name], draws.of_rule(rule)
    if name == "youden":  # Its numerator and denominator count nothing.
        return rows.estimate(label, metric.of(own)[0], metric.if_empty)
    return rows.ratio(label, metric.numerator(own)[0], metric.denominator(own)[0], metric.if_empty)


def _best_rule(
    view: View, rows: Rows, search: Search, tasks: Counts, draws: Counts
) -> Iterator[Estimate]:
    least, objective = view.settings.least_list_size, METRICS[view.settings.search_objective]
    chosen = choose(draws, objective, least)
    reason = ""
    if draws.matches[0, 0] in (0, draws.pool[0, 0]):
        reason = "All hypotheses have the same outcome, so no rule is better than another."
    elif chosen[0] == NO_RULE:
        reason = f"No rule selects {least} hypotheses: lower `analysis.least_list_size`."
    if reason:
        for name in _reported(view):
            yield from (rows.empty(f"{kind}_{name}", reason) for kind in ("naive", "honest"))
        return
    best = int(chosen[0])
    cheapest = search.rules[best][0]
    rows = rows.at(subject=cheapest.rule.describe())
    yield rows.exact("list_size", draws.selected[best, 0])
    yield rows.exact("predictions", cheapest.cost)
    repeated = RepeatedChoice(tasks, draws, objective, chosen, view.bootstrap)
    for name in _reported(view):
        yield _figure(rows, f"naive_{name}", name, draws, best)
        yield _honest_figure(rows, name, repeated, search.n_tasks)
    if search.n_tasks > 1:
        yield rows.exact("chosen_again", float(np.mean(chosen[1:] == best)))


def _honest_figure(rows: Rows, name: str, repeated: RepeatedChoice, n_tasks: int) -> Estimate:
    honest = repeated.honest(METRICS[name])
    if honest is None:
        return rows.empty(f"honest_{name}", "Too few tasks to choose on some and test on others.")
    if n_tasks < _FEW_TASKS:
        rows = rows.noting(f"With under {_FEW_TASKS} tasks the interval is only a rough guide.")
    return rows.exact(f"honest_{name}", honest.value, ci_low=honest.low, ci_high=honest.high)
