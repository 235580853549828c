"""The `cohorts` and `monthly` sections."""

from typing import Self

from pydantic import Field, model_validator

from hypocast.settings.base import Cutoff, Day, Reason, Section


class Window(Section):
    """The days on which papers entered PubMed, both included."""

    start: Day = Field(alias="from")
    """The first day."""
    end: Day = Field(alias="to")
    """The last day."""

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.end < self.start:
            raise ValueError(f"the window ends ({self.end}) before it begins ({self.start})")
        return self


class Rewording(Section):
    """A person's wording of a task. It passes the same leak checks as a model's."""

    reason: Reason
    """Why it was changed."""
    background: str | None = None
    """The new background."""
    question: str | None = None
    """The new question."""
    reference: str | None = None
    """The new reference."""
    key_elements: tuple[str, ...] | None = None
    """The new key elements."""


class Overruling(Section):
    """A person's finding that an unsure match is another work."""

    matches: tuple[str, ...] = Field(min_length=1)
    """The ids of the unsure matches, as `preprint_checks.match_id` gives them."""
    reason: Reason
    """Why they are not versions of the paper."""


class CohortSettings(Section):
    """One set of tasks."""

    window: Window | None = None
    """Needed for a live search. With saved papers, it drops those outside it."""
    boundary: Cutoff | None = None
    """Every task first became public after this day."""
    tasks: int | None = Field(None, ge=1)
    """Tasks wanted: 50 from papers, or every row of a `tasks_file`."""
    papers: tuple[str, ...] = ()
    """Saved files to read instead of searching, relative to the study folder."""
    tasks_file: str | None = None
    """Ready-made tasks to read instead of papers."""
    columns: dict[str, str | tuple[str, ...]] = {}
    """For `tasks_file`: which of its columns holds each field."""
    sheet: str | None = None
    """For `tasks_file`: the worksheet to read."""
    full_texts: tuple[str, ...] = ()
    """Saved JATS files or folders for the claims set."""
    exclude: dict[str, Reason] = {}
    """Papers or tasks to leave out, each with a reason."""
    reword: dict[str, Rewording] = {}
    """New wording, by paper id or task id."""
    overrule: dict[str, Overruling] = {}
    """Unsure preprint matches that a person has ruled out, by paper id."""

    @property
    def edits(self) -> dict[str, object]:
        """A person's changes, if they are all that is said: then they are to a monthly cohort."""
        said = {name: getattr(self, name) for name in self.model_fields_set}
        return said if said.keys() <= {"exclude", "reword", "overrule"} else {}

    @property
    def tasks_wanted(self) -> int:
        return self.tasks or 50


class MonthlySettings(Section):
    """A new cohort for each finished month."""

    start: Day = Field(alias="from")
    """The first entry date searched. Each cohort takes up what earlier ones did not reach."""
    tasks: int = Field(50, ge=1)
    """Tasks wanted each month; a month may give fewer."""
