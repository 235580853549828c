"""What the science asks of a model, and what it gets back."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Generic, Literal, Protocol, TypeVar

from hypocast.settings.base import CallSettings

Value = TypeVar("Value")

ReplyStatus = Literal["answer", "refusal", "truncated", "unreadable", "tool_use"]
# "retired": the model is never called again, and the ledger holds no answer.
AnswerStatus = Literal["answer", "refusal", "truncated", "unreadable", "tool_use", "retired"]
Parsing = Literal["exact", "recovered"]


class Unreadable(ValueError):
    """A reply is not a valid answer to its question, however well-formed its JSON."""


@dataclass(frozen=True, kw_only=True)
class Question(Generic[Value]):
    model: str
    """The model's key in `models`."""
    role: str
    """As in `roles`, singular."""
    cohort: str
    subject: str
    """What it is about (a task, paper or claim id), for guards and readers of the ledger."""
    prompt: str
    schema: dict[str, Any]
    """JSON Schema of the answer. Its `title` names the kind of question."""
    settings: CallSettings
    read: Callable[[Any], Value]
    """Turns the reply's JSON, which already fits `schema`, into a value or raises `Unreadable`."""
    stand_in: Callable[[], Value]
    """A value of the usual size, with which `plan` counts the calls that would follow."""
    replicate: str = ""
    """Tells apart questions that are meant to be asked more than once."""


@dataclass(frozen=True, kw_only=True)
class Attempt:
    """One stored reply."""

    call_key: str
    status: ReplyStatus
    detail: str
    """Why it is no answer."""
    output_tokens: int | None
    """Generated tokens, hidden reasoning included; unknown if the vendor did not say."""
    model_id: str | None
    """The id that the reply gave."""
    answered_at: datetime


@dataclass(frozen=True, kw_only=True)
class Answer(Generic[Value]):
    """How a question ended. An outage is never an answer: it raises `Unfinished` instead."""

    status: AnswerStatus
    value: Value | None
    attempts: tuple[Attempt, ...]
    parsing: Parsing | None = None

    @property
    def call_key(self) -> str | None:
        return self.attempts[-1].call_key if self.attempts else None

    @property
    def answered_at(self) -> datetime | None:
        return self.attempts[-1].answered_at if self.attempts else None

    @property
    def detail(self) -> str:
        return self.attempts[-1].detail if self.attempts else ""


class Asker(Protocol):
    async def ask(self, question: Question[Value]) -> Answer[Value]: ...


Guard = Callable[[Question[Any]], None]
"""Sees each question before it is sent or replayed, and raises to stop it."""
