"""How the time and memory of reading saved PubMed XML grow with the number of records.

    python benchmarks/pubmed_reading.py [--records 100000]

Invented records of a typical size are read at a tenth of the number and in full, each time in a
new process. Linear time gives a `time_per_record_ratio` near 1, and streaming a
`peak_memory_ratio` near 1. Biopython reads the smaller file for comparison.
"""

import argparse
import json
import multiprocessing
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from hypocast.literature.saved_papers import read_saved_papers

HEAD = (
    '<?xml version="1.0"?>\n<!DOCTYPE PubmedArticleSet PUBLIC "-//NLM//DTD PubMedArticle//EN" '
    '"pubmed_250101.dtd">\n<PubmedArticleSet>\n'
)
DAY = "<Year>2026</Year><Month>08</Month><Day>15</Day>"
AUTHOR = (
    "<Author><LastName>Müller</LastName><ForeName>Anna</ForeName><Initials>A</Initials>"
    "<AffiliationInfo><Affiliation>An invented institute of aging, in an invented town."
    "</Affiliation></AffiliationInfo></Author>"
)
SENTENCE = "Repair of the bone fell (P&lt;0.001) in aged mice, and young serum restored it. "


def record(pmid: int) -> str:
    return f"""<PubmedArticle><MedlineCitation Status="MEDLINE"><PMID Version="1">{pmid}</PMID>
<Article PubModel="Print"><Journal><JournalIssue CitedMedium="Internet">
<PubDate><Year>2026</Year><Month>Sep</Month></PubDate></JournalIssue>
<ISOAbbreviation>Invented Aging</ISOAbbreviation></Journal>
<ArticleTitle>Loss of <i>Gene{pmid}</i> slows repair.</ArticleTitle>
<Abstract><AbstractText>{SENTENCE * 18}</AbstractText></Abstract>
<AuthorList>{AUTHOR * 8}</AuthorList>
<PublicationTypeList><PublicationType>Journal Article</PublicationType></PublicationTypeList>
<ArticleDate DateType="Electronic">{DAY}</ArticleDate></Article></MedlineCitation>
<PubmedData><History><PubMedPubDate PubStatus="entrez">{DAY}</PubMedPubDate></History>
<ArticleIdList><ArticleId IdType="doi">10.5555/aging.{pmid}</ArticleId></ArticleIdList>
</PubmedData></PubmedArticle>
"""


def save(path: Path, records: int) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.write(HEAD)
        file.writelines(map(record, range(1, records + 1)))
        file.write("</PubmedArticleSet>\n")


def with_hypocast(path: Path) -> int:
    return sum(bool(paper.abstract and not paper.problem) for paper in read_saved_papers(path))


def with_biopython(path: Path) -> int:
    from Bio import Entrez

    with path.open("rb") as file:
        return len(Entrez.read(file)["PubmedArticle"])  # type: ignore[no-untyped-call]


def measure(read: Callable[[Path], int], path: Path, records: int) -> dict[str, float]:
    started = time.process_time()
    if (found := read(path)) != records:
        raise RuntimeError(f"{read.__name__} read {found} of {records} records")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return {
        "records": records,
        "file_mb": round(path.stat().st_size / 1e6, 1),
        "cpu_seconds": round(time.process_time() - started, 3),
        "peak_memory_mb": round(peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024), 1),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=100_000)
    many = parser.parse_args().records
    few = many // 10
    processes = multiprocessing.get_context("spawn")
    with tempfile.TemporaryDirectory() as folder, processes.Pool(1, maxtasksperchild=1) as pool:
        path = Path(folder) / "records.xml"
        save(path, few)
        small = pool.apply(measure, (with_hypocast, path, few))
        biopython = pool.apply(measure, (with_biopython, path, few))
        save(path, many)
        large = pool.apply(measure, (with_hypocast, path, many))
    ratios = {
        "time_per_record_ratio": large["cpu_seconds"] / many / (small["cpu_seconds"] / few),
        "peak_memory_ratio": large["peak_memory_mb"] / small["peak_memory_mb"],
        "time_over_biopython": small["cpu_seconds"] / biopython["cpu_seconds"],
        "memory_over_biopython": small["peak_memory_mb"] / biopython["peak_memory_mb"],
    }
    runs = {"small": small, "large": large, "biopython": biopython}
    print(json.dumps({name: round(ratio, 2) for name, ratio in ratios.items()} | runs, indent=2))


if __name__ == "__main__":
    main()
