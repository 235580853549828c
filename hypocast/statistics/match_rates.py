"""How often each generator and method matches the paper."""

from collections.abc import Iterator

import numpy as np

from hypocast.selection.rule import Mask
from hypocast.statistics.estimate import THRESHOLDS, Estimate, Rows, Threshold, undecided_caveat
from hypocast.statistics.outcomes import Outcomes
from hypocast.statistics.view import Group, View

NO_TASKS = "No task was asked."


def rate(view: View, rows: Rows, metric: str, group: Group, hits: Mask, tasks: Mask) -> Estimate:
    """Hits over set size times tasks, so that hypotheses never produced count as misses."""
    counts = group.per_task(hits[group.span])[tasks]
    found, asked = view.bootstrap.totals(counts, np.full(len(counts), view.design.set_size))
    return rows.at(n_tasks=len(counts)).ratio(metric, found, asked, NO_TASKS)


def _untouched_caveat(view: View) -> str:
    """A stray row of tasks.csv, such as a total, would otherwise lower every rate unseen."""
    untouched = np.setdiff1d(np.arange(len(view.task_ids)), view.task)
    if view.results.sets or not len(untouched):
        return ""
    return (
        f"Tasks with no hypothesis from anyone, counted as non-matches: {len(untouched)}, "
        f"such as {view.task_ids[untouched[0]]}."
    )


def match_rates(view: View) -> Iterator[Estimate]:
    caveat = _untouched_caveat(view)
    for group in view.groups:
        rows = Rows("match_rate", group.generator, group.method)
        yield from panel_rates(view, rows.noting(caveat), group, view.outcomes)
        if judges := view.outcomes.panel.get(group.generator):
            yield rows.at(note=f"{', '.join(judges)}.").exact("deciding_judges", len(judges))
        produced = np.ones(len(view.hypotheses), bool)
        yield rate(view, rows, "produced", group, produced, group.asked)


def panel_rates(view: View, rows: Rows, group: Group, outcomes: Outcomes) -> Iterator[Estimate]:
    """The rate by one panel, with the bound that missing verdicts leave."""
    for threshold in THRESHOLDS:
        at = rows.at(threshold=threshold).noting(_panel_caveat(view, group, outcomes))
        if not outcomes.known(group.span):
            yield at.empty("rate", "No outcome is decided: too many verdicts are missing.")
            continue
        match, undecided = outcomes.match[threshold], outcomes.undecided[threshold]
        count = int(undecided[group.span].sum())
        yield rate(view, at.noting(undecided_caveat(count)), "rate", group, match, group.asked)
        yield rate(view, at, "rate_undecided_as_match", group, match | undecided, group.asked)
        yield at.exact("undecided", count, n_tasks=int(group.asked.sum()))


def _panel_caveat(view: View, group: Group, outcomes: Outcomes) -> str:
    judges = outcomes.panel.get(group.generator, ())
    vendor = view.vendors.get(group.generator)
    if len(judges) < outcomes.seats[group.span].max(initial=0):
        return (
            f"Only {len(judges)} of the deciding judges could be found among other vendors; the "
            "rest count as missing verdicts unless the setting `deciding` is lowered."
        )
    if vendor and any(view.vendors.get(judge) == vendor for judge in judges):
        return "A judge from the generator's own vendor decides."
    return ""


def first_hypotheses(view: View) -> Iterator[Estimate]:
    """The baseline of taking each set's first hypothesis, which costs no forecast."""
    for group in view.judged_groups:
        rows = Rows(
            "first_hypothesis", group.generator, group.method, note=order_caveat(view, group)
        )
        for threshold in THRESHOLDS:
            yield from _first_against_all(view, rows, group, threshold)


def order_caveat(view: View, group: Group) -> str:
    known = all(row.position for row in view.hypotheses[group.span])
    return "" if known else "Positions are not recorded, so the lowest id counts as first."


def _first_against_all(
    view: View, rows: Rows, group: Group, threshold: Threshold
) -> Iterator[Estimate]:
    sample = view.sample(group, np.ones(len(group.task), bool))
    table = sample.confusion(group.first, view.match(group, threshold))
    at = rows.at(threshold=threshold, n_tasks=sample.clusters)
    yield from table.estimates(at, ("ppv", "sensitivity", "enrichment"))


def token_ratios(view: View) -> Iterator[Estimate]:
    """Generated tokens per set, and between methods on the tasks where both are known."""
    tokens: dict[tuple[str, str], dict[int, int]] = {}
    for row in view.results.sets:
        if row.generated_tokens is not None:
            spent = tokens.setdefault((row.generator, row.method), {})
            spent[view.task_index[row.task_id]] = row.generated_tokens
    for (generator, method), spent in sorted(tokens.items()):
        rows = Rows("tokens", generator, method, n_tasks=len(spent))
        total, sets = view.bootstrap.totals([spent[t] for t in sorted(spent)], np.ones(len(spent)))
        yield rows.ratio("per_set", total, sets, NO_TASKS)
        for (its_generator, other), others in sorted(tokens.items()):
            if its_generator == generator and other != method:
                common = sorted(spent.keys() & others.keys())
                own, theirs = view.bootstrap.totals(
                    *([s[t] for t in common] for s in (spent, others))
                )
                at = rows.at(subject=other, n_tasks=len(common))
                yield at.ratio("ratio", own, theirs, f"No tokens of {other} on common tasks.")
