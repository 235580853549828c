"""The three tables that admission makes. Only `tasks` may be shown to a generator or predictor."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated, Literal

from hypocast.leakage.secrets import Secret
from hypocast.storage.schema import Parent, Range, Table

Review = Literal["clear", "leak", "unreviewed"]


@dataclass(frozen=True, kw_only=True)
class Task:
    """What a generator may see of one paper."""

    task_id: Annotated[str, "Made from the content: a reworded task is a new task."]
    background: Annotated[str, "What was known before the paper."]
    question: Annotated[str, "The open question that the paper answered."]
    first_public: Annotated[
        date | None, "The paper's first public day, preprints included. Never put in a prompt."
    ]
    imported: Annotated[bool, "Whether the row came from a results folder."] = False

    def is_after(self, cutoff: date | None) -> bool:
        """Whether a model with this cutoff may be asked. A lab's own question has no date."""
        return self.first_public is None or (cutoff is not None and self.first_public > cutoff)


@dataclass(frozen=True, kw_only=True)
class AnswerKey:
    """What a generator may not see: the result that one task's paper reported."""

    task_id: Annotated[str, "The task."]
    paper_id: Annotated[str, "The paper, or the row of a file of ready-made tasks."]
    reference: Annotated[str, "The paper's experimental result."]
    key_elements: Annotated[tuple[str, ...], "The parts that a full match must have."]
    title: Annotated[str, "The paper's title."] = ""
    pmid: Annotated[str | None, "The paper's PMID."] = None
    doi: Annotated[str | None, "The paper's DOI."] = None
    authors: Annotated[tuple[str, ...], "The paper's authors."] = ()
    review: Annotated[Review, "Whether the leak reviewer found the reference given away."]
    review_note: Annotated[str, "The reviewer's reason, or why there is no review."] = ""
    given_hint: Annotated[int | None, "The hint rating that came with the task.", Range(0, 2)] = (
        None
    )
    writer_call: Annotated[str | None, "The key in `calls` of the task writer's reply."] = None
    reviewer_call: Annotated[str | None, "The key in `calls` of the leak reviewer's reply."] = None
    imported: Annotated[bool, "Whether the row came from a results folder."] = False

    @property
    def secret(self) -> Secret:
        return Secret(results=(self.reference,), title=self.title, pmid=self.pmid, doi=self.doi)


@dataclass(frozen=True, kw_only=True)
class LogEntry:
    """The fate of one record."""

    paper_id: Annotated[str, "The record."]
    status: Annotated[Literal["admitted", "excluded", "not_reached"], "What became of it."]
    reason: Annotated[str, "Why, as a short code."]
    detail: Annotated[str, "Why, in words."] = ""
    task_id: Annotated[str | None, "Its task, also when that was later withdrawn."] = None
    replaces: Annotated[str | None, "The withdrawn paper whose place it took."] = None
    provisional: Annotated[bool, "Whether its preprint check is too fresh to be final."] = False


TASKS = Table("tasks", Task, key=("task_id",))
ANSWER_KEYS = Table(
    "answer_keys", AnswerKey, key=("task_id",), parents=(Parent("task_id", "tasks"),)
)
COHORT_LOG = Table("cohort_log", LogEntry, key=("paper_id",))
