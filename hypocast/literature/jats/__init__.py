"""Full text in JATS, as PubMed Central, Europe PMC, bioRxiv and publishers give it."""

from hypocast.literature.jats.full_text import FullText, Passage, fit
from hypocast.literature.jats.reading import read_full_text, read_full_texts

__all__ = ["FullText", "Passage", "fit", "read_full_text", "read_full_texts"]
