"""The `analysis` section, which a results folder's `analysis.yaml` shares."""

from pydantic import Field

from hypocast.settings.base import Section


class AnalysisSettings(Section):
    """How estimates are made."""

    resamples: int = Field(10_000, ge=100)
    """Bootstrap resamples of whole tasks."""
    seed: int = Field(0, ge=0)
    """Seeds every resampling and permutation."""
