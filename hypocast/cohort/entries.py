"""What admission hands over: the tasks, their keys, and a fate for every record."""

from collections import Counter
from dataclasses import dataclass, field

from hypocast.cohort.tables import AnswerKey, LogEntry, Task


@dataclass
class Entries:
    tasks: list[Task] = field(default_factory=list)
    keys: list[AnswerKey] = field(default_factory=list)
    log: list[LogEntry] = field(default_factory=list)

    def summary(self, wanted: int | None) -> str:
        """How many were admitted and, when that is too few, why."""
        admitted = len(self.tasks)
        if wanted is None or admitted >= wanted:
            return f"{admitted} tasks from {len(self.log)} records."
        reasons = Counter(entry.reason for entry in self.log if entry.status != "admitted")
        counts = ", ".join(f"{count} {reason}" for reason, count in reasons.most_common())
        advice = (
            "Raise `literature.reserve` to check more of them."
            if reasons["not_checked"]
            else "More records are needed to fill the cohort."
        )
        return (
            f"Only {admitted} of {wanted} tasks from {len(self.log)} records"
            f"{f' ({counts})' if counts else ''}. {advice}"
        )
