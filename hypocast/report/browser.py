"""The task browser's data. Votes are packed into strings, since there can be half a million."""

from typing import Any
from urllib.parse import quote

import numpy as np

from hypocast.report.lookup import method_order
from hypocast.results.rows import TaskRow
from hypocast.selection.rule import GAP, NO, NOT_ASKED, YES
from hypocast.statistics.outcomes import MISSING
from hypocast.statistics.view import Group, View

_VOTES = {YES: "y", NO: "n", GAP: "g", NOT_ASKED: "-"}
_FATES = ("gap", "removed", "rejected", "selected")


def browser_data(view: View) -> dict[str, Any]:
    """A hypothesis is [id, text, outcome, fate, a character per judge, one per predictor]."""
    given = {row.task_id: row for row in view.results.tasks}
    tasks = [_task(given.get(id_, TaskRow(task_id=id_)), view) for id_ in view.task_ids]
    groups = sorted(view.groups, key=lambda g: (method_order(g.method), g.generator.casefold()))
    endings = {(row.generator, row.method, row.task_id): row.status for row in view.results.sets}
    for number, group in enumerate(groups):
        sets: dict[int, list[list[str]]] = {int(at): [] for at in np.flatnonzero(group.asked)}
        for at, hypothesis in zip(group.task.tolist(), _hypotheses(view, group), strict=True):
            sets[at].append(hypothesis)
        for at, hypotheses in sets.items():
            ending = endings.get((group.generator, group.method, view.task_ids[at]), "")
            tasks[at]["sets"].append([number, ending, hypotheses])
    return {
        "judges": view.scores.judges,
        "groups": [
            {
                "generator": group.generator,
                "method": group.method,
                "deciding": view.outcomes.panel.get(group.generator, ()),
                "predictors": _predictors(view, group),
            }
            for group in groups
        ],
        "tasks": tasks,
    }


def _task(task: TaskRow, view: View) -> dict[str, Any]:
    # An invented paper's identifier may well belong to a real one.
    linked = task.doi and not view.results.simulated
    return {
        "id": task.task_id,
        "title": task.title,
        "paper": " · ".join(dict.fromkeys(filter(None, [task.paper_id, task.doi]))),
        "link": f"https://doi.org/{quote(task.doi or '')}" if linked else "",
        "public": str(task.first_public or ""),
        "hint": "" if task.hint is None else f"{task.hint} on a scale of 0 to 2",
        "background": task.background,
        "question": task.question,
        "reference": task.reference,
        "elements": "; ".join(task.key_elements),
        "sets": [],
    }


def _predictors(view: View, group: Group) -> list[str]:
    rule = view.design.selection
    members = rule.rule.members if rule and view.predictors(group) else ()
    return list(dict.fromkeys([*members, *view.predictors(group)]))


def _hypotheses(view: View, group: Group) -> list[list[str]]:
    rows = view.hypotheses[group.span]
    scores = [view.scores.of(judge)[group.span].tolist() for judge in view.scores.judges]
    votes = [view.votes(group, name).tolist() for name in _predictors(view, group)]
    outcomes = np.select(
        [view.match(group, "strict"), view.match(group, "main"), view.undecided(group, "main")],
        ["strict", "match", "undecided"],
        "miss",
    ).tolist()
    fates = _fates(view, group)
    return [
        [
            row.hypothesis_id,
            row.text,
            outcomes[at],
            fates[at],
            "".join("-" if each[at] == MISSING else str(each[at]) for each in scores),
            "".join(_VOTES[each[at]] for each in votes),
        ]
        for at, row in enumerate(rows)
    ]


def _fates(view: View, group: Group) -> list[str]:
    frozen = view.design.selection
    if not frozen or not set(frozen.rule.members) & set(view.predictors(group)):
        return [""] * len(group.task)
    stages = view.stages(group, frozen.rule)
    return [_FATES[reached] for reached in stages.pool.astype(int) + stages.gate + stages.final]
