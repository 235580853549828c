"""How well preprints are told from their authors' other work.

Run as `python benchmarks/preprint_matching.py PAIRS.jsonl [--without-authors]`. Each line has
`label` (1 for a true pair), `preprint_title` and `published_title`, and may have `_abstract` and
`_authors` for either side. A pair counts as matched if it would exclude the paper, unsure or not.
"""

import argparse
import json
from collections import Counter
from pathlib import Path
from typing import Any

from hypocast.errors import InputError
from hypocast.files.decoding import decode
from hypocast.files.opening import read_saved
from hypocast.literature.markup import plain_text
from hypocast.literature.preprints.matching import compare
from hypocast.literature.services.works import Work


def side(row: dict[str, Any], name: str, *, with_authors: bool) -> Work:
    authors = (with_authors and row.get(f"{name}_authors")) or ()
    return Work(
        work_id=name,
        title=plain_text(row[f"{name}_title"] or ""),
        abstract=plain_text(row.get(f"{name}_abstract") or ""),
        authors=tuple(authors.split(";") if isinstance(authors, str) else authors),
    )


def measure(path: Path, *, with_authors: bool = True) -> dict[str, float | None]:
    true_pairs: Counter[str] = Counter()
    false_pairs: Counter[str] = Counter()
    for number, line in enumerate(decode(read_saved(path), path.name).split("\n"), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
            verdicts = {1: true_pairs, 0: false_pairs}[int(row["label"])]
            paper = side(row, "published", with_authors=True)
            preprint = side(row, "preprint", with_authors=with_authors)
        except (KeyError, OverflowError, TypeError, ValueError) as error:
            raise InputError(f"{path.name}, line {number}, is no labelled pair: {error}") from None
        verdicts[compare(paper, preprint).verdict] += 1
    return {
        "true_pairs": true_pairs.total(),
        "false_pairs": false_pairs.total(),
        "recall": share(true_pairs, "sure", "unsure"),
        "false_match_rate": share(false_pairs, "sure", "unsure"),
        "sure_recall": share(true_pairs, "sure"),
        "sure_false_match_rate": share(false_pairs, "sure"),
    }


def share(verdicts: Counter[str], *counted: str) -> float | None:
    return sum(verdicts[each] for each in counted) / verdicts.total() if verdicts else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--without-authors", action="store_true", help="hide the preprint's")
    options = parser.parse_args()
    try:
        print(
            json.dumps(measure(options.pairs, with_authors=not options.without_authors), indent=2)
        )
    except InputError as error:
        raise SystemExit(str(error)) from None


if __name__ == "__main__":
    main()
