"""A cohort's results as arrays, indexed in sorted order so that row order cannot matter."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hypocast.results import Results
from hypocast.selection.rule import GAP, NO, Mask, Rule, Stages, Votes, vote_code, whole_sets
from hypocast.statistics.estimate import Threshold
from hypocast.statistics.forecasts import Forecasts, index_forecasts
from hypocast.statistics.outcomes import Outcomes, Scores, original_panel
from hypocast.statistics.resampling import Bootstrap, Draws, Indices
from hypocast.statistics.samples import Sample


def in_order(names: Iterable[str]) -> list[str]:
    return sorted(set(names), key=lambda name: (name.casefold(), name))


@dataclass(frozen=True, eq=False)
class Group:
    """One generator's work by one method."""

    generator: str
    method: str
    span: slice
    """Its hypotheses: `array[group.span]` narrows any per-hypothesis array of the view."""
    task: Indices
    """The task of each of its hypotheses, which also numbers their sets."""
    asked: Mask
    """Per task of the cohort: whether it was put to this generator."""
    clean: Mask
    """Per task of the cohort: asked, with no stage refused or cut off."""

    def per_task(self, values: ArrayLike) -> NDArray[np.float64]:
        """Sums one value per hypothesis of the group into one per task of the cohort."""
        weights = np.asarray(values, dtype=np.float64)
        return np.bincount(self.task, weights, len(self.asked)).astype(np.float64)

    @cached_property
    def first(self) -> Mask:
        """Whether each hypothesis is the first of its set."""
        first: Mask = np.diff(self.task, prepend=-1) != 0
        return first

    def tasks_of(self, hypotheses: Mask) -> Mask:
        return self.per_task(hypotheses) > 0


class View:
    """What all analyses share. Per-hypothesis arrays follow `hypotheses`."""

    def __init__(self, results: Results) -> None:
        self.results = results
        self.design = results.design
        self.settings = results.design.analysis
        self.bootstrap = Bootstrap(self.settings.resamples, self.settings.seed)
        self.vendors = {row.model: row.vendor.casefold() for row in results.models}
        self.repeats = {row.model: row.repeats for row in results.models if row.repeats}
        self.task_ids = in_order(
            [row.task_id for row in results.tasks]
            + [row.task_id for row in results.hypotheses]
            + [row.task_id for row in results.sets]
        )
        self.task_index = {task_id: index for index, task_id in enumerate(self.task_ids)}
        self.hypotheses = sorted(
            results.hypotheses,
            key=lambda row: (
                row.generator,
                row.method,
                self.task_index[row.task_id],
                row.position or 0,
                row.hypothesis_id.casefold(),
            ),
        )
        self.index = {row.hypothesis_id: index for index, row in enumerate(self.hypotheses)}
        self.task = np.array([self.task_index[row.task_id] for row in self.hypotheses], np.intp)

    @cached_property
    def groups(self) -> list[Group]:
        """Every generator and method that was asked, even if nothing came of it."""
        places: dict[tuple[str, str], list[int]] = defaultdict(list)
        for index, row in enumerate(self.hypotheses):
            places[row.generator, row.method].append(index)
        listed: dict[tuple[str, str], dict[int, bool]] = defaultdict(dict)
        for set_ in self.results.sets:
            if set_.status != "retired":
                clean = set_.status not in ("refused", "truncated") and not set_.interrupted
                listed[set_.generator, set_.method][self.task_index[set_.task_id]] = clean
        return [self._group(*key, places[key], listed[key]) for key in sorted({*places, *listed})]

    def _group(
        self, generator: str, method: str, places: Sequence[int], listed: dict[int, bool]
    ) -> Group:
        span = slice(places[0], places[-1] + 1) if places else slice(0, 0)
        asked = np.full(len(self.task_ids), not listed)
        asked[self.task[span]] = True
        asked[list(listed)] = True
        clean = asked.copy()
        clean[list(listed)] = list(listed.values())
        return Group(generator, method, span, self.task[span], asked, clean)

    @cached_property
    def hints(self) -> NDArray[np.int64]:
        """Per task: 0, 1 or 2, and -1 where it was not rated."""
        rated = {row.task_id: row.hint for row in self.results.tasks if row.hint is not None}
        return np.array([rated.get(task_id, -1) for task_id in self.task_ids], np.int64)

    @cached_property
    def scores(self) -> Scores:
        return Scores(self.results.verdicts, self.index)

    @cached_property
    def outcomes(self) -> Outcomes:
        """Outcomes by the original panel: `outcomes.match[threshold]` per hypothesis."""
        spans = [(group.generator, group.span) for group in self.groups]
        panel = original_panel(self.design, self.vendors, self.scores, spans)
        return self.outcomes_by(panel, seats=self.design.deciding)

    def outcomes_by(self, panel: dict[str, tuple[str, ...]], seats: int = 0) -> Outcomes:
        """Outcomes by other judges for each generator; unfilled `seats` are missing verdicts."""
        spans = [(group.generator, group.span) for group in self.groups]
        return Outcomes(panel, seats, self.design, self.scores, spans)

    def judged(self, group: Group) -> bool:
        """Whether anything is known of the group's outcomes."""
        return self.outcomes.known(group.span)

    @cached_property
    def judged_groups(self) -> list[Group]:
        return [group for group in self.groups if self.judged(group)]

    @cached_property
    def original_groups(self) -> list[Group]:
        """The judged groups, less those of repeats, which would count a generator twice."""
        return [group for group in self.judged_groups if group.generator not in self.repeats]

    def match(self, group: Group, threshold: Threshold) -> Mask:
        return self.outcomes.match[threshold][group.span]

    def undecided(self, group: Group, threshold: Threshold) -> Mask:
        return self.outcomes.undecided[threshold][group.span]

    @cached_property
    def panel_versions(self) -> dict[str, Outcomes]:
        """Outcomes by each further named panel."""
        versions = sorted(self.design.panel_versions.items())
        return {name: self.outcomes_by(panel) for name, panel in versions}

    @cached_property
    def forecasts(self) -> dict[tuple[str, str], Forecasts]:
        """By (predictor, prompt), in sorted order."""
        return index_forecasts(self.results.predictions, self.index)

    def votes(
        self, group: Group, predictor: str, prompt: str = "short", *, exact_only: bool = False
    ) -> Votes:
        """YES, NO, GAP or NOT_ASKED for the group's hypotheses; a set is answered whole or not.

        With `exact_only`, an answer whose JSON had to be recovered is a gap.
        """
        forecasts = self.forecasts.get((predictor, prompt))
        if forecasts is None:
            return np.full(len(group.task), GAP, np.int8)
        votes = forecasts.vote[group.span].copy()
        if exact_only:
            votes[forecasts.recovered[group.span]] = GAP
        votes[(votes >= NO) & ~whole_sets(votes >= NO, group.task)] = GAP
        return votes

    def predictors(self, group: Group, prompt: str = "short") -> list[str]:
        """Who answered any of the group's sets, repeats of other predictors included."""
        asked = [name for name, its_prompt in self.forecasts if its_prompt == prompt]
        return [name for name in asked if (self.votes(group, name, prompt) >= NO).any()]

    def stages(self, group: Group, rule: Rule) -> Stages:
        """The pool, the gate's survivors and the final list among the group's hypotheses."""
        return rule.apply(lambda member: self.votes(group, member), group.task)

    @cached_property
    def coins(self) -> Votes:
        """Per hypothesis: YES, NO, or GAP where no coin was drawn."""
        drawn = {row.item_id: row.answer for row in self.results.random_control}
        return np.array([vote_code(drawn.get(id_)) for id_ in self.index], np.int8)

    def sample(self, group: Group, within: Mask) -> Sample:
        """Some of the group's hypotheses, to be resampled by task."""
        return Sample(self.bootstrap, group.task, within)

    def totals(self, group: Group, within: Mask, *columns: ArrayLike) -> Draws:
        """Draws of each per-hypothesis column's sum over `within`, whose tasks are resampled."""
        return self.sample(group, within).totals(*columns)
