"""The ways in which a step can be partitioned."""

from collections.abc import Callable
from dataclasses import dataclass

from hypocast.storage.partitions import Partition
from hypocast.study.cohorts import Role
from hypocast.study.roles import members
from hypocast.study.study import Study


@dataclass(frozen=True)
class Scope:
    dimensions: tuple[str, ...]
    """`cohort`, `round` or a role, in the order of `Partition.parts`."""
    partitions: Callable[[Study], list[Partition]]

    def partition(self, keys: dict[str, str]) -> Partition:
        """The partition with these keys by dimension."""
        model = next((key for name, key in keys.items() if name not in ("cohort", "round")), "")
        return Partition(keys.get("cohort", ""), model, keys.get("round", ""))

    def keys(self, partition: Partition) -> dict[str, str]:
        return dict(zip(self.dimensions, partition.parts, strict=True))


def _by_role(role: Role) -> Scope:
    return Scope(
        ("cohort", role),
        lambda study: [
            Partition(cohort.name, model)
            for cohort in study.cohorts.values()
            for model in members(study, cohort, role)
        ],
    )


WHOLE_STUDY = Scope((), lambda study: [Partition()] if study.cohorts else [])
BY_COHORT = Scope(("cohort",), lambda study: [Partition(name) for name in study.cohorts])
BY_GENERATOR = _by_role("generator")
BY_JUDGE = _by_role("judge")
BY_PREDICTOR = _by_role("predictor")


def has_answer_keys(study: Study, partition: Partition) -> bool:
    return study.cohort(partition.cohort).has_answer_keys
