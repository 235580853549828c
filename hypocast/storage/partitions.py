"""Which slice of a table a file holds."""

from dataclasses import dataclass
from pathlib import PurePosixPath


@dataclass(frozen=True, order=True)
class Partition:
    """A cohort, a cohort and a model, a follow-up round, or, with none of them, the whole study."""

    cohort: str = ""
    model: str = ""
    round: str = ""

    @property
    def parts(self) -> tuple[str, ...]:
        return tuple(part for part in (self.cohort, self.model, self.round) if part)

    def file(self, suffix: str) -> PurePosixPath:
        *folders, name = self.parts or ("study",)
        return PurePosixPath(*folders, name + suffix)

    def __str__(self) -> str:
        return " × ".join(self.parts)
