"""Where each partition stands, judged by the fingerprints in its files.

Dagster's own staleness sees one hop and no settings, so `run`, `plan` and `status` go by this.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from hypocast.digests import digest
from hypocast.errors import HypocastError
from hypocast.pipeline.steps import Need, Node, Pipeline, Step
from hypocast.pipeline.work import Inputs
from hypocast.storage.store import Stamp
from hypocast.study.study import Study

State = Literal["fresh", "missing", "stale", "blocked", "unfinished", "failed"]


class InputsNotReady(HypocastError):
    """A step was launched though something that it needs is missing, stale or blocked."""


@dataclass(frozen=True)
class Standing:
    state: State
    reason: str = ""


class Survey:
    """Answers are remembered, so take a new survey to see later changes."""

    def __init__(self, pipeline: Pipeline, study: Study) -> None:
        self.pipeline, self.study = pipeline, study
        self._nodes: dict[Step, list[Node]] = {}
        self._standings: dict[Node, Standing] = {}
        self._blockers: dict[Node, Node | None] = {}

    @property
    def nodes(self) -> list[Node]:
        return [node for step in self.pipeline.steps for node in self.nodes_of(step)]

    def nodes_of(self, step: Step) -> list[Node]:
        if step not in self._nodes:
            partitions = step.scope.partitions(self.study)
            self._nodes[step] = [Node(step, p) for p in partitions if step.enabled(self.study, p)]
        return self._nodes[step]

    def upstream(self, node: Node) -> list[tuple[Need, Node]]:
        return [
            (need, source)
            for need in node.step.needs
            for source in self.nodes_of(self.pipeline.maker(need.table.name))
            if _corresponds(node, source)
            and (need.only is None or need.only(self.study, node.partition, source.partition))
        ]

    def before(self, node: Node) -> list[Node]:
        """What a run lets end before it starts this partition."""
        follows = node.step.follows(self.study, node.partition)
        earlier = [Node(self.pipeline.maker(asset), partition) for asset, partition in follows]
        return [source for _, source in self.upstream(node)] + earlier

    def stamp(self, node: Node) -> Stamp | None:
        """Of the last output to be written, which therefore speaks for the step."""
        return self.study.store.stamp(node.step.outputs[-1], node.partition)

    def fingerprint(self, node: Node) -> dict[str, str]:
        """What the partition would be made from now."""
        contents: dict[str, dict[str, str]] = {}
        for need, source in self._ready(node):
            stamp = self.study.store.stamp(need.table, source.partition)
            if stamp:
                contents.setdefault(need.table.name, {})[str(source.partition)] = stamp.content
        settings = node.step.settings(self.study, node.partition)
        named = {**settings, **{f"table {name}": each for name, each in contents.items()}}
        return {name: digest(value)[:16] for name, value in named.items()}

    def standing(self, node: Node) -> Standing:
        if node not in self._standings:
            try:
                self._standings[node] = self._judge(node)
            except HypocastError as error:
                self._standings[node] = Standing("failed", str(error))
        return self._standings[node]

    def is_fresh(self, node: Node) -> bool:
        return self.standing(node).state == "fresh"

    def obstacle(self, node: Node) -> str | None:
        """Why the partition must not be made now."""
        if blocker := self._blocker(node):
            return f"{blocker} failed a check"
        for need, source in self.upstream(node):
            if not need.optional and not self.is_fresh(source):
                return f"{source} is {self.standing(source).state}"
        return None

    def inputs(self, node: Node) -> Inputs:
        if obstacle := self.obstacle(node):
            raise InputsNotReady(
                f"{node} was not made, because {obstacle}. `hypocast run` makes partitions in "
                "order, and `hypocast status` says what holds them up."
            )
        ready = self._ready(node)
        partitions = {
            need.table: [source.partition for each, source in ready if each is need]
            for need in node.step.needs
        }
        absent = dict.fromkeys(s for _, s in self.upstream(node) if not self.is_fresh(s))
        left_out = [f"{source} is {self.standing(source).state}" for source in absent]
        return Inputs(self.study.store, partitions, left_out)

    def _ready(self, node: Node) -> list[tuple[Need, Node]]:
        return [(need, source) for need, source in self.upstream(node) if self.is_fresh(source)]

    def _blocker(self, node: Node) -> Node | None:
        """The partition upstream, however far, whose last attempt failed a check."""
        if node not in self._blockers:
            found = (
                source if self.standing(source).state == "blocked" else self._blocker(source)
                for _, source in self.upstream(node)
            )
            self._blockers[node] = next(filter(None, found), None)
        return self._blockers[node]

    def _judge(self, node: Node) -> Standing:
        last = self.study.attempts.last(node.step.name, node.partition)
        if last and last.ended != "published":
            return Standing(last.ended, last.message)
        stamps = [self.study.store.stamp(table, node.partition) for table in node.step.outputs]
        stored = [stamp for stamp in stamps if stamp]
        root = self.study.folder.root
        if len(stored) < len(stamps) or not all((root / f).is_file() for f in stored[-1].files):
            return Standing("missing")
        if obstacle := self.obstacle(node):
            return Standing("stale", obstacle)
        now = self.fingerprint(node).items()
        if changed := {name for stamp in stored for name, _ in now ^ stamp.fingerprint.items()}:
            return Standing("stale", f"changed: {', '.join(sorted(changed))}")
        if self._withdrawn_calls and (
            tainted := self._withdrawn_calls
            & self.study.store.calls(node.step.outputs[-1], node.partition)
        ):
            return Standing("stale", f"{len(tainted)} of its calls are in quarantine")
        return Standing("fresh")

    @cached_property
    def _withdrawn_calls(self) -> set[str]:
        return self.study.withdrawn_calls()


def _corresponds(node: Node, source: Node) -> bool:
    own, other = node.step.scope.keys(node.partition), source.step.scope.keys(source.partition)
    return all(own[dimension] == other[dimension] for dimension in own.keys() & other.keys())
