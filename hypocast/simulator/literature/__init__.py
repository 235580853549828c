"""An invented literature, served as PubMed, Crossref, OpenAlex, Europe PMC and bioRxiv serve."""
