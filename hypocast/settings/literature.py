"""The `literature` section."""

import typing
from typing import Annotated, Literal

from pydantic import Field

from hypocast.settings.base import SIMULATED, Section

PreprintSource = Literal[
    "pubmed",
    "openalex_locations",
    "crossref_relations",
    "europepmc_authors",
    "crossref_search",
    "openalex_search",
]
Service = Literal["pubmed", "crossref", "openalex", "europepmc", "biorxiv"]

_AGING_QUERY = (
    'aging[mh] OR longevity[mh] OR "cellular senescence"[mh] OR aging[tiab] OR ageing[tiab] '
    "OR senescence[tiab] OR senescent[tiab] OR longevity[tiab] OR lifespan[tiab] OR "
    'healthspan[tiab] OR "age-related"[tiab]'
)
_JOURNALS = (
    "Aging Cell",
    "Sci Adv",
    "Nat Aging",
    "Nat Commun",
    "Proc Natl Acad Sci U S A",
    "Science",
    "Neuron",
    "Immunity",
    "Nature",
    "Cell",
    "Cell Metab",
    "Cell Rep",
    "Nat Metab",
    "Elife",
    "Geroscience",
)


class LiteratureSettings(Section):
    """Where papers come from and how their dates are checked."""

    field: str = "the biology of aging"
    """The field of science, as prompts name it."""
    query: str = _AGING_QUERY
    """The PubMed search for the field."""
    journals: tuple[str, ...] = _JOURNALS
    """Journal abbreviations searched; empty for all journals."""
    min_abstract_chars: int = Field(600, ge=0)
    """Records with a shorter abstract are left out."""
    preprint_sources: tuple[PreprintSource, ...] = typing.get_args(PreprintSource)
    """Every one of these must answer before a paper is admitted."""
    reserve: float = Field(3, ge=1)
    """Candidates are checked until this many times the papers wanted are clear."""
    max_unknown: float = Field(0.1, ge=0, le=1)
    """A run stops when the check is unknown for more than this share of the papers."""
    provisional_days: int = Field(14, ge=0)
    """A "none" for a paper younger than this is provisional until it is rechecked."""
    contact: str | None = None
    """An e-mail address that the services can reach you at."""
    base_url: str | None = None
    """`simulated`, or one address that serves every service under its name."""
    urls: dict[Service, str] = {}
    """Another address for a single service."""
    requests_per_second: dict[Service, Annotated[float, Field(gt=0)]] = {}
    """Another pace for a service, over all processes; by default its published limit."""
    attempts: int = Field(10, ge=1, le=20)
    """How often a failing request is sent before its answer counts as unknown."""
    retry_wait_s: float = Field(0.5, ge=0)
    """The wait before the first retry. It doubles, up to 16 times this."""
    timeout_s: float = Field(60, gt=0)
    """How long one request may take."""

    @property
    def simulated(self) -> bool:
        return self.base_url == SIMULATED
