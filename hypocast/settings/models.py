"""The `models` and `roles` sections."""

from typing import Literal

from pydantic import Field

from hypocast.settings.base import SIMULATED, Cutoff, Effort, Section, Slug

Api = Literal["openai-responses", "anthropic", "openai-chat"]


class Price(Section):
    """US dollars per million tokens."""

    input: float = Field(ge=0)
    """Price of prompt tokens."""
    output: float = Field(ge=0)
    """Price of generated tokens, hidden reasoning included."""


class ModelSettings(Section):
    """One version of one model."""

    vendor: Slug
    """Who made the model. Judges from a generator's vendor do not decide its outcomes."""
    api: Api
    """The wire format."""
    id: str = Field(min_length=1)
    """The model id sent to the service."""
    cutoff: Cutoff | None = None
    """End of the training data. Generators and predictors need it."""
    base_url: str | None = None
    """The service's address, or `simulated`. Defaults to the vendor's own."""
    api_key_env: str | None = None
    """The environment variable that holds the key. Defaults to the service's usual one."""
    price: Price | None = None
    """Needed for a budget to hold: a model with no price is never taken as free."""
    concurrency: int = Field(16, ge=1)
    """Calls in flight at the model's address, over all processes. The lowest written holds."""
    timeout_s: float = Field(1800, gt=0)
    """How long one call may take."""
    effort: Effort | Literal["omit"] | None = None
    """Replaces every role's effort; `omit` sends none, for models that do not reason."""
    max_tokens: int | None = Field(None, ge=16)
    """A ceiling on every role's token cap, for small models."""
    retired: bool = False
    """Replay stored answers and never call."""
    repeats: Slug | None = None
    """Makes this entry an independent repeat of another, whose settings it inherits."""

    @property
    def simulated(self) -> bool:
        return self.base_url == SIMULATED


class Roles(Section):
    """Which entry of `models` does what."""

    task_writer: Slug | None = None
    """Turns an abstract into a task. Needed for cohorts made from papers."""
    leak_reviewer: Slug | None = None
    """Checks that a task does not reveal its reference."""
    generators: tuple[Slug, ...] = ()
    """Propose hypotheses."""
    judges: tuple[Slug, ...] = ()
    """Score hypotheses against the reference, and rate originality."""
    predictors: tuple[Slug, ...] = ()
    """Forecast whether hypotheses and claims will be confirmed."""
    hint_rater: Slug | None = None
    """Rates how much a task hints at its answer. Defaults to the leak reviewer."""
    claim_writer: Slug | None = None
    """Extracts claims from full text. Defaults to the task writer."""
    claim_reviewer: Slug | None = None
    """Confirms each claim's label. Defaults to the leak reviewer."""
    evidence_screener: Slug | None = None
    """Writes follow-up criteria and screens new papers. Defaults to the leak reviewer."""
    evidence_judges: tuple[Slug, ...] = ()
    """Assess new papers as evidence. Default to the judges."""
