"""Papers from a saved file of any accepted format, known by its content and not by its name."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from hypocast.errors import InputError
from hypocast.files.decoding import decode, wide_encoding
from hypocast.files.grids import Grid, text_grids
from hypocast.files.opening import STREAMED_FILE_LIMIT, open_saved, read_saved
from hypocast.files.workbooks import is_workbook, workbook_grids
from hypocast.literature.formats.id_lists import read_id_list
from hypocast.literature.formats.medline import is_medline, read_medline
from hypocast.literature.formats.paper_tables import find_paper_table, read_paper_table
from hypocast.literature.formats.ris import is_ris, read_ris
from hypocast.literature.papers import Paper
from hypocast.literature.pubmed_xml import read_pubmed_xml

_HEAD = 4096


def read_saved_papers(path: Path) -> Iterator[Paper]:
    """Every record in the file's order, duplicates included. A bad one has `problem` set.

    Origins give the file's name without its folder, so a study reads the same wherever it lies.

    Raises:
        InputError: The file is missing, too large, in no known format, or has an ambiguous date.
    """
    with open_saved(path, STREAMED_FILE_LIMIT) as stream:
        head = stream.read(_HEAD)
    if head.decode(wide_encoding(head) or "utf-8", "ignore").lstrip("\ufeff \t\r\n")[:1] == "<":
        with open_saved(path, STREAMED_FILE_LIMIT) as stream:
            yield from read_pubmed_xml(stream, path.name)
    else:
        yield from _read_whole(read_saved(path), path.name)


def _read_whole(data: bytes, name: str) -> Iterable[Paper]:
    if is_workbook(data):
        grids = list(workbook_grids(data, name).values())
        return _read_rows(grids, ("\t".join(row.cells) for row in grids[0].rows()), name)
    text = decode(data, name)
    if is_medline(text[:_HEAD]):
        return read_medline(text, name)
    if is_ris(text[:_HEAD]):
        return read_ris(text, name)
    return _read_rows(text_grids(text, name), text.split("\n"), name)


def _read_rows(grids: Sequence[Grid], lines: Iterable[str], name: str) -> Iterable[Paper]:
    sheet = find_paper_table(grids)
    if sheet is not None and not len(sheet):
        raise InputError(f"{name} has a header but no papers. Export them again.")
    if sheet is not None and (len(sheet.header) > 1 or not sheet.fields & {"pmid", "doi"}):
        return read_paper_table(sheet)
    # Under a lone heading such as "PMID", people mix kinds of id and put several on a line.
    papers = read_id_list(lines, name)
    if papers is not None:
        return papers
    if sheet is not None:
        return read_paper_table(sheet)
    raise InputError(
        f"{name} is in no format that papers can be read from. Give PubMed XML, MEDLINE text "
        "(.nbib), RIS, a list of PMIDs or DOIs, or a table with a column named pmid, doi or title."
    )
