"""The `originality` section."""

from pydantic import Field

from hypocast.settings.base import CallSettings, Slug


class OriginalitySettings(CallSettings):
    """Ideas from keywords, and ratings. Ideas are proposed with the `generation` settings."""

    keywords: int = Field(100, ge=0)
    """How many keywords are used; 0 to rate hypotheses only."""
    keywords_file: str | None = None
    """Your own keywords in place of the built-in hundred, relative to the study folder."""
    generators: tuple[Slug, ...] | None = None
    """Who proposes ideas; all generators by default."""
    methods: tuple[Slug, ...] | None = Field(None, min_length=1)
    """The schemes that ideas are proposed by; all of the study's by default."""
    judges: int | None = Field(None, ge=1)
    """How many of a generator's deciding judges rate its work; all by default."""
    hypothesis_methods: tuple[Slug, ...] | None = None
    """The methods whose hypotheses are rated too; the study's first by default, `[]` for none."""
