"""The `claims` section."""

from pydantic import Field

from hypocast.settings.base import CallSettings, Reason

_FAVOURABLE = (
    "lifespan", "life span", "healthspan", "longevity", "survival", "viability", "strength",
    "endurance", "fitness", "memory", "learning", "cognit", "motility", "locomot", "fertility",
    "regenerat", "repair", "healing", "recovery", "wound closure", "bone density", "bone mass",
    "muscle mass", "glucose tolerance", "insulin sensitivity", "stress resistance", "neurogenesis",
    "self-renewal", "performance", "integrity", "function",
)  # fmt: skip
_UNFAVOURABLE = (
    "aging", "ageing", "senescen", "fibrosis", "inflammat", "interleukin-6", "damage", "mortality",
    "death", "frailty", "atrophy", "sarcopenia", "degenerat", "neurodegenerat", "dysfunction",
    "oxidative stress", "insulin resistance", "aggregat", "plaque", "tumo", "steatosis", "patholog",
    "toxicity", "paralysis",
)  # fmt: skip


class ClaimSettings(CallSettings):
    """The set of confirmed and refuted claims. Predictors answer with the `forecasts` settings."""

    papers: int = Field(50, ge=1)
    """Papers wanted in each cohort. Each gives one confirmed and one refuted claim."""
    max_chars: int = Field(120_000, ge=500)
    """Longer results and captions are cut by section. Lower it for a model with a small context."""
    exclude: dict[str, Reason] = {}
    """Papers to leave out, by PMID or DOI, each with a reason."""
    favourable_readouts: tuple[str, ...] = _FAVOURABLE
    """For the favourable-direction baseline: how the names of things it is good to raise begin."""
    unfavourable_readouts: tuple[str, ...] = _UNFAVOURABLE
    """The same for things it is good to lower."""
