"""What a check is. Checks see a step's result before it is published."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from hypocast.errors import HypocastError
from hypocast.models.questions import Question
from hypocast.pipeline.work import Made, Work
from hypocast.storage.attempts import CheckRecord, CheckStatus
from hypocast.storage.schema import Table

_MOST_NAMED = 10


@dataclass(frozen=True)
class Finding:
    status: CheckStatus
    """Only `failed` stops the partition."""
    message: str


def finding(offenders: Iterable[str], *, otherwise: str, status: CheckStatus = "failed") -> Finding:
    """Names the offending rows, or passes with `otherwise` if there are none."""
    found = list(offenders)
    if not found:
        return Finding("passed", otherwise)
    rest = [f"And {len(found) - _MOST_NAMED} more."] if len(found) > _MOST_NAMED else []
    return Finding(status, "\n".join([*found[:_MOST_NAMED], *rest]))


Screen = Callable[[Question[Any]], str | None]
"""Says what is wrong with a request, if anything."""


@dataclass(frozen=True)
class Check:
    table: Table[Any]
    name: str
    description: str
    run: Callable[[Work, Made], Finding]
    blocking: bool = True
    """False for a check that only ever warns."""
    screen: Callable[[Work], Screen] | None = None
    """For a check that must see each request before it is sent."""

    def record(self, found: Finding) -> CheckRecord:
        return CheckRecord(self.table.name, self.name, found.status, found.message)


class RequestStopped(HypocastError):
    """A check objected to a request, which was therefore not sent."""

    def __init__(self, record: CheckRecord) -> None:
        super().__init__(record.message)
        self.record = record


class RequestGuard:
    """After one objection no request goes out: the result could not be published anyway."""

    def __init__(self) -> None:
        self._screens: list[tuple[Check, Screen]] = []
        self.objection: CheckRecord | None = None

    def arm(self, checks: Iterable[Check], work: Work) -> None:
        self._screens = [(check, check.screen(work)) for check in checks if check.screen]

    def __call__(self, question: Question[Any]) -> None:
        for check, screen in self._screens:
            if not self.objection and (problem := screen(question)):
                self.objection = check.record(Finding("failed", problem))
        if self.objection:
            raise RequestStopped(self.objection)
