"""The `analysis` section, which a results folder's `analysis.yaml` shares."""

from typing import Annotated, Literal

from pydantic import Field

from hypocast.settings.base import Section


class AnalysisSettings(Section):
    """How estimates are made."""

    resamples: int = Field(10_000, ge=100)
    """Bootstrap resamples of whole tasks."""
    seed: int = Field(0, ge=0)
    """Seeds every resampling and permutation."""
    permutations: int = Field(19_999, ge=99)
    """Draws of a paired permutation test that is too large to enumerate."""
    hint_permutations: int = Field(99_999, ge=99)
    """Draws of the permutation test of hints against match rates."""
    holm_without: tuple[str, ...] = ()
    """Generators; for each, methods are also compared in a Holm family that leaves it out."""
    originality_family: int | None = Field(None, ge=1)
    """Size of the declared Holm family for originality, if larger than the comparisons made."""
    prevalences: tuple[Annotated[float, Field(gt=0, lt=1)], ...] = (
        0.01, 0.02, 0.05, 0.1, 0.132, 0.18, 0.25, 0.35, 0.5,
    )  # fmt: skip
    """Shares of true claims at which the PPV of the claims benchmark is projected."""
    search_objective: Literal["ppv", "f1", "youden"] = "ppv"
    """What the rule search maximises."""
    least_list_size: int = Field(10, ge=1)
    """The rule search passes over rules that select fewer hypotheses."""
    gates: tuple[str, ...] | None = None
    """First-stage predictors that the rule search tries; by default the rule's and one more."""
