"""A step makes one or more tables. Each table is a Dagster asset."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from hypocast.errors import InputError
from hypocast.pipeline.checking import Check
from hypocast.pipeline.scopes import Scope
from hypocast.pipeline.work import Made, Work
from hypocast.settings.loading import nearest
from hypocast.storage.partitions import Partition
from hypocast.storage.schema import Table
from hypocast.study.study import Study


@dataclass(frozen=True)
class Need:
    """An input: the table's partitions of the same cohort and round, if both sides have them."""

    table: Table[Any]
    optional: bool = False
    """Work on whichever partitions are ready. One that failed a check still stops the step."""
    only: Callable[[Study, Partition, Partition], bool] | None = None
    """Narrows the partitions further, given the step's partition and then the input's."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Step:
    outputs: tuple[Table[Any], ...]
    group: str
    scope: Scope
    needs: tuple[Need, ...] = ()
    settings: Callable[[Study, Partition], Mapping[str, object]]
    """All but the inputs that can change the result, by names that `status` shows."""
    build: Callable[[Work], Awaitable[Made]]
    checks: tuple[Check, ...]
    pays: bool = False
    """Whether it calls models, so that `plan` must rehearse it."""
    stand_in: Callable[[Work], Awaitable[Made]] | None = None
    """A result of the usual size, for `plan` to go on with where the literature is not stored."""
    enabled: Callable[[Study, Partition], bool] = lambda study, partition: True
    """A partition that is switched off is not made, and is no input to anything."""
    follows: Callable[[Study, Partition], Iterable[tuple[str, Partition]]] = lambda *_: ()
    """Partitions of other assets that should end first, though they are no inputs."""

    @property
    def name(self) -> str:
        return self.outputs[0].name

    @property
    def job_name(self) -> str:
        return f"make_{self.name}"


@dataclass(frozen=True)
class Node:
    """One partition of one step."""

    step: Step
    partition: Partition

    def __str__(self) -> str:
        return f"{self.step.name} [{self.partition}]" if self.partition.parts else self.step.name


class Pipeline:
    """Steps, each after those it needs."""

    def __init__(self, steps: Iterable[Step]) -> None:
        self.steps = tuple(steps)
        self._makers = {table.name: step for step in self.steps for table in step.outputs}

    @property
    def tables(self) -> list[Table[Any]]:
        return [table for step in self.steps for table in step.outputs]

    def maker(self, asset: str) -> Step:
        if asset not in self._makers:
            raise InputError(f"There is no asset `{asset}`. {nearest(asset, self._makers)}")
        return self._makers[asset]

    def up_to(self, steps: Iterable[Step]) -> set[Step]:
        """These steps and all that they rest on."""
        found: set[Step] = set()
        waiting = list(steps)
        while waiting:
            if (step := waiting.pop()) not in found:
                found.add(step)
                waiting += (self.maker(need.table.name) for need in step.needs)
        return found
