"""Makes what is missing or stale, independent partitions at the same time, with no daemon."""

from collections.abc import Collection
from dataclasses import dataclass, field
from multiprocessing.connection import wait
from typing import Protocol

from assets.catalogue import PIPELINE
from dagster_project.workers import Worker, start_method
from hypocast.pipeline.preflight import refuse_unready
from hypocast.pipeline.querying import write_views
from hypocast.pipeline.scheduling import Schedule, Target
from hypocast.pipeline.steps import Node
from hypocast.pipeline.survey import Standing, Survey
from hypocast.study.study import Study

DEFAULT_PROCESSES = 16
_TICK_S = 0.5
_TICKS_BETWEEN_SURVEYS = 20


class Watcher(Protocol):
    def running(self, nodes: Collection[Node], left: int) -> None: ...

    def ended(self, node: Node, failure: str | None) -> None: ...


@dataclass
class Outcome:
    made: set[Node] = field(default_factory=set)
    failures: dict[Node, str] = field(default_factory=dict)
    left: dict[Node, Standing] = field(default_factory=dict)
    """What was asked for and is not fresh, failures included."""

    def note(self, node: Node, failure: str | None) -> None:
        if failure is None:
            self.made.add(node)
            self.failures.pop(node, None)
        else:
            self.failures[node] = failure


def run_study(
    study: Study, target: Target, watcher: Watcher, processes: int = DEFAULT_PROCESSES
) -> Outcome:
    survey = Survey(PIPELINE, study)
    if not all(map(survey.is_fresh, target.nodes(survey))):
        refuse_unready(PIPELINE, study, target)
        start_method()
    _tidy(survey)
    run = _Run(study, target, watcher, processes)
    try:
        run.until_done()
    finally:
        run.stop()
        survey = _survey_anew(study)
        if run.started:
            _tidy(survey)
    write_views(survey)
    nodes = target.nodes(survey)
    run.outcome.left = {node: survey.standing(node) for node in nodes if not survey.is_fresh(node)}
    return run.outcome


class _Run:
    def __init__(self, study: Study, target: Target, watcher: Watcher, processes: int) -> None:
        self._study, self._target, self._watcher = study, target, watcher
        self._processes = processes
        self._schedule = Schedule(target)
        self._workers: dict[Node, Worker] = {}
        self.outcome = Outcome()
        self.started = False

    def until_done(self) -> None:
        while True:
            survey = _survey_anew(self._study)
            ready = self._schedule.ready(survey, self._workers)
            for node in ready[: self._processes - len(self._workers)]:
                self._schedule.launched(survey, node)
                self._workers[node] = Worker(
                    self._study.folder.root, node.step.name, node.partition
                )
                self.started = True
            if not self._workers:
                return
            self._collect(left=self._schedule.pending)

    def stop(self) -> None:
        for worker in self._workers.values():
            worker.interrupt()
        for worker in self._workers.values():
            worker.end()

    def _collect(self, left: int) -> None:
        by_pipe = {worker.pipe: node for node, worker in self._workers.items()}
        for _ in range(_TICKS_BETWEEN_SURVEYS):
            self._watcher.running(self._workers, left)
            if stirred := wait(list(by_pipe), _TICK_S):
                for node in (node for pipe, node in by_pipe.items() if pipe in stirred):
                    self._note(node, self._workers.pop(node).failure())
                return

    def _note(self, node: Node, failure: str | None) -> None:
        self.outcome.note(node, failure)
        self._watcher.ended(node, failure)


def _survey_anew(study: Study) -> Survey:
    """Workers read `study.yaml` as it is now, so the run must too."""
    return Survey(PIPELINE, study.anew())


def _tidy(survey: Survey) -> None:
    from dagster_project.instance import open_instance
    from sensors.housekeeping import tidy

    with open_instance(survey.study.folder) as instance:
        tidy(instance, survey)
