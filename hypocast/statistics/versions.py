"""Which cohorts may be pooled, and which of their tasks are the same task."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from hypocast.results.rows import TaskRow
from hypocast.statistics.resampling import Indices
from hypocast.statistics.selection import Selection
from hypocast.statistics.view import View

Facts = dict[str, object]
"""What must agree between pooled cohorts, by the words that name it to a reader."""


@dataclass
class Version:
    """Cohorts that ran one rule with the same models and the same judging."""

    label: str
    note: str = ""
    views: list[View] = field(default_factory=list)
    facts: Facts = field(default_factory=dict)

    def differences(self, facts: Facts) -> list[str]:
        return sorted(key for key in facts if self.facts.get(key, facts[key]) != facts[key])


def versions_of(rule_name: str, chosen: Sequence[Selection]) -> list[Version]:
    """The first is labelled by the rule's name, and any other `name@its first cohort`."""
    versions: list[Version] = []
    for view in dict.fromkeys(one.view for one in chosen):
        facts = _facts(view, [one for one in chosen if one.view is view])
        version = next((each for each in versions if not each.differences(facts)), None)
        if version is None:
            version = _apart_from(versions[0], view, facts) if versions else Version(rule_name)
            versions.append(version)
        version.views.append(view)
        version.facts |= facts
    return versions


def _apart_from(first: Version, view: View, facts: Facts) -> Version:
    label = f"{first.label}@{view.design.cohort}"
    first.note = "Cohorts that were run differently are pooled apart."
    differing = ", ".join(first.differences(facts))
    return Version(label, f"Pooled apart from {first.label}, since these differ: {differing}.")


def _facts(view: View, chosen: Sequence[Selection]) -> Facts:
    rule = chosen[0].rule
    panels = {one.group.generator: view.outcomes.panel[one.group.generator] for one in chosen}
    models = {*rule.members, *panels, *(judge for judges in panels.values() for judge in judges)}
    ids = {row.model: row.id for row in view.results.models if row.id and row.model in models}
    return {
        "the rule": rule.describe(),
        "the thresholds": view.design.thresholds,
        "the set size": view.design.set_size,
        "being simulated": view.results.simulated,
        **{f"the judges of {name}": sorted(judges) for name, judges in panels.items()},
        **{f"the version of {model}": id_ for model, id_ in ids.items()},
    }


def cluster_numbers(views: Sequence[View]) -> dict[View, Indices]:
    """A number for each task of each cohort. Tasks with one paper or one wording share theirs."""
    from scipy.cluster.hierarchy import DisjointSet

    same: DisjointSet[tuple[str, ...]] = DisjointSet()
    marks: dict[View, list[tuple[str, ...]]] = {}
    for view in views:
        listed = {row.task_id: row for row in view.results.tasks}
        marks[view] = []
        for task_id in view.task_ids:
            found = _marks(listed.get(task_id) or TaskRow(task_id=task_id))
            marks[view].append(found[0])
            for mark in found:
                same.add(mark)
                same.merge(found[0], mark)
    numbers: dict[tuple[str, ...], int] = {}
    return {
        view: np.array([numbers.setdefault(same[mark], len(numbers)) for mark in own], np.intp)
        for view, own in marks.items()
    }


def _marks(task: TaskRow) -> list[tuple[str, ...]]:
    """Ids such as T01 recur in unrelated cohorts, so an id decides only when nothing else can."""
    papers = [id_.casefold() for id_ in (task.paper_id, task.doi) if id_]
    marks: list[tuple[str, ...]] = [("paper", id_) for id_ in papers if _is_public(id_)]
    if task.question:
        marks.append(("wording", *f"{task.background} {task.question}".casefold().split()))
    return marks or [("id", task.task_id.casefold())]


def _is_public(paper_id: str) -> bool:
    """A PMID or a DOI. Tasks that people wrote may carry their own labels or row numbers."""
    return paper_id.startswith("10.") or (paper_id.isdigit() and len(paper_id) > 5)
