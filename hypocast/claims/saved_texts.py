"""Full texts that a person saved: JATS files, or folders of them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from hypocast.errors import InputError
from hypocast.files.opening import read_saved
from hypocast.literature.jats import FullText, read_full_texts
from hypocast.literature.merging import completed, merge_duplicates
from hypocast.literature.papers import Paper

_ENDINGS = (".xml", ".nxml", ".jats")


def saved_files(root: Path, names: Iterable[str]) -> list[Path]:
    files = []
    for path in (root / name for name in names):
        found = sorted(filter(_is_jats, path.rglob("*"))) if path.is_dir() else [path]
        if not found:
            raise InputError(
                f"`full_texts`: {path} holds no file ending in {', '.join(_ENDINGS)}. Save the "
                "articles as JATS XML; PDF cannot be read."
            )
        files += found
    return files


def _is_jats(path: Path) -> bool:
    name = path.name.lower().removesuffix(".gz")
    return name.endswith(_ENDINGS) and not name.startswith(".") and path.is_file()


def read_saved_texts(files: Iterable[Path], candidates: Sequence[Paper]) -> list[FullText]:
    """One for each paper, which keeps its id and its evidence if it is among the candidates."""
    texts = [text for file in files for text in read_full_texts(read_saved(file), file.name)]
    fullest = {name: text for text in sorted(texts, key=_fullness) for name in names_of(text.paper)}
    known = {name: paper for paper in candidates for name in names_of(paper)}
    found = {}
    for paper in merge_duplicates(text.paper for text in texts):
        names = names_of(paper)
        text = max((fullest[name] for name in names if name in fullest), key=_fullness)
        record = next((known[name] for name in names if name in known), None)
        whole = with_front_matter(record, paper) if record else paper
        found[whole.paper_id] = replace(text, paper=whole)
    return list(found.values())


def _fullness(text: FullText) -> tuple[bool, int, str]:
    return text.has_results, len(text.text), text.text


def names_of(paper: Paper) -> list[str]:
    return [name for name in (paper.paper_id, paper.pmid, paper.doi) if name]


def with_front_matter(record: Paper, front_matter: Paper) -> Paper:
    """An article can show an earlier date, or a preprint, that its record does not."""
    return replace(completed(record, front_matter), paper_id=record.paper_id)
