"""Leaves a run to the daemon, and follows it."""

import time
from collections.abc import Callable
from typing import Any

import dagster as dg

from assets.catalogue import PIPELINE
from dagster_project.daemon_lock import daemon_is_running
from dagster_project.failures import run_failure
from dagster_project.instance import open_instance
from dagster_project.runner import Outcome, Watcher
from hypocast.errors import InputError, Unfinished
from hypocast.pipeline.preflight import refuse_unready
from hypocast.pipeline.requests import close_request, open_requests, request_run
from hypocast.pipeline.scheduling import Target
from hypocast.pipeline.steps import Node
from hypocast.pipeline.survey import Survey
from hypocast.study.ledger_home import read_move
from hypocast.study.study import Study
from resources.broker import Broker
from sensors.requested_runs import NODE_TAG, SENSOR_NAME, runs_of_request

_TICK_S = 1
_FAILED_TICKS = 6
_STANDS = "The request stands, and the daemon goes on with it when it can."


def queue_study(
    study: Study, target: Target, watcher: Watcher, tell: Callable[[str], None]
) -> Outcome:
    """Ctrl-C withdraws the request. Any other end of this process leaves it to the daemon."""
    if not daemon_is_running(study.folder):
        raise InputError(
            "No daemon is running on this study. Start `hypocast ui`, or run without --queue."
        )
    survey = Survey(PIPELINE, study)
    if all(map(survey.is_fresh, target.nodes(survey))):
        return Outcome()
    refuse_unready(PIPELINE, study, target)
    with open_instance(study.folder) as instance:
        if trouble := _switched_off(instance):
            raise InputError(trouble)
        if read_move(study.folder) and not Broker(instance).workers():
            tell("No worker answers. The runs wait until `hypocast cluster worker` starts one.")
        if earlier := len(open_requests(study.records)):
            tell(f"Earlier requests come first: {earlier}.")
        following = _Following(study, instance, target, watcher)
        number = request_run(study.records, target)
        try:
            following.until_closed(number)
        except KeyboardInterrupt:
            close_request(study.records, number)
            tell("The request is withdrawn, and the daemon stops its runs.")
            raise
    return following.outcome


class _Following:
    def __init__(
        self, study: Study, instance: dg.DagsterInstance, target: Target, watcher: Watcher
    ) -> None:
        self._study, self._instance, self._target, self._watcher = study, instance, target, watcher
        self._ended: set[str] = set()
        self._first_tick = max((tick.tick_id for tick in _last_ticks(instance)), default=0)
        self.outcome = Outcome()
        self._nodes: dict[str, Node] = {}
        self._survey()

    def until_closed(self, number: int) -> None:
        while number in open_requests(self._study.records):
            self._look(number)
            if not daemon_is_running(self._study.folder):
                raise Unfinished(f"The daemon has stopped: start `hypocast ui` again. {_STANDS}")
            if trouble := _switched_off(self._instance) or self._keeps_failing():
                raise Unfinished(f"{trouble}\n{_STANDS}")
            time.sleep(_TICK_S)
        self._look(number)
        self._survey()

    def _look(self, number: int) -> None:
        runs = runs_of_request(self._instance, number)
        ended = [run for run in runs if run.is_finished and run.run_id not in self._ended]
        if ended:
            self._survey()
        for run in ended:
            self._ended.add(run.run_id)
            if node := self._nodes.get(run.tags[NODE_TAG]):
                failure = run_failure(self._instance, run)
                self.outcome.note(node, failure)
                self._watcher.ended(node, failure)
        names = [run.tags[NODE_TAG] for run in runs if not run.is_finished]
        running = [self._nodes[name] for name in names if name in self._nodes]
        self._watcher.running(running, len(self.outcome.left))

    def _survey(self) -> None:
        survey = Survey(PIPELINE, self._study.anew())
        nodes = self._target.nodes(survey)
        self._nodes |= {str(node): node for node in nodes}
        self.outcome.left = {n: survey.standing(n) for n in nodes if not survey.is_fresh(n)}

    def _keeps_failing(self) -> str | None:
        ticks = [tick for tick in _last_ticks(self._instance) if tick.tick_id > self._first_tick]
        errors = [tick.error for tick in ticks if tick.error]
        if len(errors) < _FAILED_TICKS:
            return None
        cause = (errors[0].cause or errors[0]).message.strip()
        # Dagster puts the exception's class in front.
        return f"The daemon cannot launch runs. {cause.split(': ', 1)[-1]}"


def _sensor_states(instance: dg.DagsterInstance) -> list[Any]:
    return [each for each in instance.all_instigator_state() if each.instigator_name == SENSOR_NAME]


def _last_ticks(instance: dg.DagsterInstance) -> list[Any]:
    """The newest first."""
    return [
        tick
        for state in _sensor_states(instance)
        for tick in instance.get_ticks(
            state.instigator_origin_id, state.selector_id, limit=_FAILED_TICKS
        )
    ]


def _switched_off(instance: dg.DagsterInstance) -> str | None:
    if all(state.is_running for state in _sensor_states(instance)):
        return None
    return f"The sensor `{SENSOR_NAME}` is switched off. Switch it on in the UI, under Automation."
