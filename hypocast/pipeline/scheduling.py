"""Which partitions a run makes next."""

import time
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from hypocast.digests import digest
from hypocast.errors import HypocastError
from hypocast.pipeline.steps import Node
from hypocast.pipeline.survey import Survey

# How long a judge or predictor waits for the slowest generator before it starts on the others.
_PATIENCE_S = 60
# A partition whose inputs keep changing, as when settings are edited during a run, is let go.
_MOST_TRIES = 25


@dataclass(frozen=True)
class Target:
    """What a run is asked for. All that it rests on comes with it."""

    cohorts: tuple[str, ...] = ()
    until: tuple[str, ...] = ()

    def nodes(self, survey: Survey) -> list[Node]:
        cohorts = {survey.study.cohort(name).name for name in self.cohorts}
        steps = [survey.pipeline.maker(asset) for asset in self.until] or survey.pipeline.steps
        waiting = [
            node
            for step in steps
            for node in survey.nodes_of(step)
            if not cohorts or node.partition.cohort in cohorts
        ]
        wanted: set[Node] = set()
        while waiting:
            if (node := waiting.pop()) not in wanted:
                wanted.add(node)
                waiting += (source for _, source in survey.upstream(node))
        return [node for node in survey.nodes if node in wanted]


def state_of_inputs(survey: Survey, node: Node) -> str:
    try:
        return digest(survey.fingerprint(node))[:16]
    except HypocastError:
        # The step will end with this error itself, and report it.
        return "unknown"


class Schedule:
    """Each partition is tried once for each state of its inputs."""

    def __init__(self, target: Target) -> None:
        self._target = target
        self._tried: dict[Node, list[str]] = defaultdict(list)
        self._waiting_since: dict[Node, float] = {}
        self.pending = 0
        """How many partitions were running or waiting when `ready` last looked."""

    def ready(self, survey: Survey, running: Collection[Node]) -> list[Node]:
        """What can start now. Call `launched` for each that does."""
        busy = dict.fromkeys(running, True)
        wanted = self._target.nodes(survey)
        known, ready = set(wanted), []

        def is_busy(node: Node) -> bool:
            """Whether it runs, is about to, or waits for one that does."""
            if node in known and node not in busy:
                waits = [source for source in survey.before(node) if is_busy(source)]
                free = not waits or self._starts_early(survey, node, waits)
                if due := free and self._is_due(survey, node):
                    ready.append(node)
                busy[node] = due or bool(waits)
            return busy.get(node, False)

        self.pending = sum(map(is_busy, wanted))
        return ready

    def launched(self, survey: Survey, node: Node) -> None:
        self.tried(node, state_of_inputs(survey, node))
        self._waiting_since.pop(node, None)

    def tried(self, node: Node, state: str) -> None:
        self._tried[node].append(state)

    def _is_due(self, survey: Survey, node: Node) -> bool:
        tried = self._tried[node]
        if survey.is_fresh(node) or survey.obstacle(node) or len(tried) >= _MOST_TRIES:
            return False
        return not tried or tried[-1] != state_of_inputs(survey, node)

    def _starts_early(self, survey: Survey, node: Node, waits: list[Node]) -> bool:
        optional = {source for need, source in survey.upstream(node) if need.optional}
        if not (node.step.pays and optional.issuperset(waits)):
            return False
        if not any(survey.is_fresh(source) for source in optional.difference(waits)):
            return False
        now = time.monotonic()
        return now - self._waiting_since.setdefault(node, now) > _PATIENCE_S
