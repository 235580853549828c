"""The `follow_up` section."""

from typing import Annotated

from pydantic import AfterValidator, Field

from hypocast.settings.base import CallSettings, Section


def _web_address(url: str) -> str:
    if not url.startswith(("http://", "https://")):
        raise ValueError("a webhook's address begins with https:// or http://")
    return url


class FollowUpSettings(Section):
    """How registered hypotheses are followed."""

    months: int = Field(24, ge=1, le=600)
    """Evidence counts for this long after registration."""
    grace_days: int = Field(90, ge=0, le=3650)
    """The final analysis comes this long after the period, so that late records are in."""
    look_back_days: int = Field(30, ge=0, le=3650)
    """Papers of this many days before registration are assessed too, and shown apart."""
    rejected_per_selected: int = Field(1, ge=1)
    """Rejected hypotheses drawn for each selected one, from its task, generator and method."""
    overlap_days: int = Field(14, ge=0, le=3650)
    """Each look goes back this far before the last one, for records that were indexed late."""
    max_papers: int = Field(25, ge=1)
    """New papers read for one hypothesis in one round. A query that finds more is flagged."""
    look_every_minutes: float | None = Field(None, ge=0)
    """How often the sensor asks PubMed: by default hourly, or at every tick in a simulation."""
    screening: CallSettings = CallSettings(effort="low", max_tokens=4000)
    """The call that decides whether a paper is worth the judges' time."""
    assessing: CallSettings = CallSettings()
    """The calls that write a hypothesis's criteria and judge a paper against them."""
    webhook: Annotated[str, AfterValidator(_web_address)] | None = None
    """Gets each round's digest and word of failed runs. Keep a secret one in HYPOCAST_WEBHOOK."""
