"""The sections that set the method: generation, judging, forecasts and selection."""

from typing import Literal, Self

from pydantic import Field, model_validator

from hypocast.settings.base import CallSettings, Effort, Section, Slug

ForecastPrompt = Literal["short", "detailed"]


class TaskWriting(CallSettings):
    """How tasks are written and reviewed."""

    copied_words: int = Field(8, ge=3)
    """So many words in a row, shared by a reference and its task, count as a copied phrase."""
    hints: bool = True
    """Whether a model rates how much each task hints at its answer."""


class GenerationSettings(CallSettings):
    """How hypotheses are proposed."""

    effort: Effort = "high"
    """Reasoning effort."""
    set_size: int = Field(5, ge=1, le=20)
    """Hypotheses per task, generator and method."""


class Thresholds(Section):
    """The least score that counts as a judge's vote for a match."""

    main: int = Field(3, ge=1, le=5)
    """The main threshold."""
    strict: int = Field(4, ge=1, le=5)
    """The strict threshold."""

    @model_validator(mode="after")
    def _strict_is_stricter(self) -> Self:
        if self.strict < self.main:
            raise ValueError(f"strict ({self.strict}) cannot be below main ({self.main})")
        return self


class JudgingSettings(CallSettings):
    """How scores become outcomes."""

    thresholds: Thresholds = Thresholds()
    """Scores that count as a vote."""
    deciding: int = Field(3, ge=1)
    """Judges who decide each generator's outcomes. A match needs more than half of them."""
    allow_same_vendor: bool = False
    """Lets judges from the generator's vendor decide when there are too few others."""
    versions: dict[Slug, tuple[Slug, ...]] = {}
    """Further named panels of judges, whose outcomes stand beside the original ones."""


class ForecastRequest(Section):
    """One prompt, put to some predictors about some hypotheses."""

    prompt: ForecastPrompt = "short"
    """The prompt."""
    predictors: tuple[Slug, ...] | None = None
    """Who is asked; all predictors by default."""
    generators: tuple[Slug, ...] | Literal["own"] | None = None
    """Whose hypotheses; `own` for each predictor's own, all by default."""
    methods: tuple[Slug, ...] | None = None
    """Which methods; all by default."""


class ForecastSettings(CallSettings):
    """Which forecasts are bought."""

    effort: Effort = "high"
    """Reasoning effort."""
    ask: tuple[ForecastRequest, ...] = (ForecastRequest(),)
    """What is asked. By default every predictor answers `short` about everything."""
    seed: int = 0
    """Seeds the order in which a set is shown to judges and predictors."""


class ChosenOn(Section):
    """The data that were looked at to choose a rule."""

    cohort: Slug
    """The cohort."""
    generators: tuple[Slug, ...] = ()
    """Whose hypotheses; all by default."""
    elsewhere: bool = False
    """Says that the cohort is another study's, and that this study has none of its papers."""


class RuleSettings(Section):
    """A selection rule: the gate's "no" removes a hypothesis, then the panel votes."""

    gate: Slug | None = None
    """The predictor asked first."""
    panel: tuple[Slug, ...] = Field(min_length=1)
    """The predictors who vote."""
    votes: int | None = Field(None, ge=1)
    """How many of the panel must say yes; all by default."""
    name: Slug | None = None
    """Defaults to a name made from the rule's content."""
    chosen_on: tuple[ChosenOn, ...] | None = None
    """Defaults to everything that had forecasts when the rule was first used."""

    @model_validator(mode="after")
    def _can_be_met(self) -> Self:
        if len(set(self.panel)) < len(self.panel):
            raise ValueError("the panel names a predictor twice")
        if self.votes and self.votes > len(self.panel):
            raise ValueError(f"{self.votes} votes cannot come from a panel of {len(self.panel)}")
        return self
