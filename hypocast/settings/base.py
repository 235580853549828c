"""Value types that several sections of `study.yaml` share."""

import calendar
import re
from datetime import date
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

SIMULATED = "simulated"
UNKNOWN_ID = "(unknown)"
"""The id of a model that came with a cohort and did not say which version it was."""

_SLUG = re.compile(r"[A-Za-z0-9](?:[A-Za-z0-9._-]{0,78}[A-Za-z0-9])?")


class Section(BaseModel):
    """Immutable, and strict about unknown keys: a misspelt setting must not pass as a default."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        populate_by_name=True,
        coerce_numbers_to_str=True,
        use_attribute_docstrings=True,
        allow_inf_nan=False,
    )


def check_slug(name: str) -> str:
    # Names become Dagster partition keys and file names, where other characters break later.
    if not _SLUG.fullmatch(name) or ".." in name:
        raise ValueError(
            f"{name!r} cannot be a name: use up to 80 Latin letters, digits, '-', '_' and single "
            "dots, and begin and end with a letter or digit"
        )
    return name


def _last_possible_day(value: object) -> object:
    """Doubt counts against a paper, so a cutoff with no day is the last day it could be."""
    text = str(value)
    if re.fullmatch(r"\d{4}", text):
        return date(int(text), 12, 31)
    if match := re.fullmatch(r"(\d{4})-(\d{1,2})", text):
        year, month = int(match[1]), int(match[2])
        return date(year, month, calendar.monthrange(year, month)[1])
    return _written_day(value)


def _written_day(value: object) -> object:
    # Pydantic would read a bare number as seconds since 1970, which no one means here.
    if isinstance(value, int | float) or (isinstance(value, str) and value.isdigit()):
        raise ValueError(f"{value} is not a date: write it as YYYY-MM-DD")
    return value


Slug = Annotated[str, AfterValidator(check_slug)]
Day = Annotated[date, BeforeValidator(_written_day)]
Cutoff = Annotated[date, BeforeValidator(_last_possible_day)]
Reason = Annotated[str, Field(min_length=3)]
Effort = Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]


class CallSettings(Section):
    """How hard a model is asked to think, and how much it may write."""

    effort: Effort = "medium"
    """Reasoning effort."""
    max_tokens: int = Field(32_000, ge=16)
    """Token cap of one call, hidden reasoning included."""
