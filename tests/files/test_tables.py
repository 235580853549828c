import gzip
import json
import unicodedata
from datetime import date

import openpyxl
import pytest

from hypocast.errors import InputError
from hypocast.files.tabular import read_table

CLEAN = "name,first_public,score\nСтарение мышей,2026-08-15,0.5\nold mice,2026-09-03,2\n"
ROWS = [("Старение мышей", date(2026, 8, 15), 0.5), ("old mice", date(2026, 9, 3), 2)]
SEMICOLONS = CLEAN.replace(",", ";").replace("0.5", "0,5")
RECORDS = [json.dumps({"name": n, "first_public": str(d), "score": s}) for n, d, s in ROWS]
SAVED = {
    "clean": CLEAN.encode(),
    "semicolons": SEMICOLONS.encode(),
    "tabs in UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Windows-1251": SEMICOLONS.replace("\n", "\r\n").encode("cp1251"),
    "old Mac line ends": CLEAN.replace("\n", "\r").encode(),
    "declared delimiter": f"sep=;\n{SEMICOLONS}".encode(),
    "title rows": f"Name\nSaved in August, 2026\n\n{CLEAN}".encode(),
    "blank rows": CLEAN.replace("\n", "\n\n,,\n").encode(),
    "repeated header": CLEAN.replace("old", "name,first_public,score\nold").encode(),
    "header spellings": CLEAN.replace("name,first_public", " NAME ,First Public").encode(),
    "day first": CLEAN.replace("2026-08-15", "15.8.2026").replace("2026-09-03", "3.9.26").encode(),
    "no-break spaces": CLEAN.replace(" ", "\xa0").encode(),
    "debris": CLEAN.replace("old mice", "\x1b[32mold mice\x1b[0m\x00").encode(),
    "code fence": f"```csv\n{CLEAN}```\n".encode(),
    "gzip": gzip.compress(CLEAN.encode(), mtime=0),
    "JSON Lines": "\n".join(RECORDS).encode(),
    "JSON array": f"[{','.join(RECORDS)}]".encode(),
    "edited JSON": f"// mine\n{RECORDS[0]},\n{RECORDS[1][:-1]},}}\n".encode(),
}


def read(path, **options):
    wanted = {"name": (), "first_public": (), "score": ()}
    return read_table(path, wanted=wanted, required=["name", "score"], **options)


def values(table):
    return [(row.text("name"), row.day("first_public"), row.number_in("score")) for row in table]


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.mark.parametrize("way", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(saved, way):
    assert values(read(saved(SAVED[way]))) == ROWS


@pytest.mark.parametrize(("form", "encoding"), [("NFC", "cp1252"), ("NFD", "utf-8")])
def test_accents_survive(saved, form, encoding):
    text = unicodedata.normalize(form, "name,score\nMüller café,1\n")
    assert values(read(saved(text.encode(encoding))))[0][0] == "Müller café"


def test_a_workbook_is_known_by_content_and_its_sheet_by_columns(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet("Data")
    for row in (["Scores"], [], ["name", "first_public", "score"], *ROWS):
        sheet.append(row)
    book.save(path := tmp_path / "misnamed.csv")
    assert values(read(path)) == values(read(path, sheet="data")) == ROWS
    with pytest.raises(InputError, match=r"no sheet 'Dta'\. Did you mean 'Data'"):
        read(path, sheet="Dta")


def test_an_ambiguous_date_is_refused_by_name(saved):
    with pytest.raises(InputError, match=r"table\.csv, row 2: first_public '01/02/2026' could be"):
        values(read(saved("name,first_public,score\na,01/02/2026,1\n")))


@pytest.mark.parametrize(
    ("bad", "cause"), [('"never closed,1', "never closed"), ("mice, old,1", "has 3 cells")]
)
def test_a_damaged_row_says_so_and_spares_the_others(saved, bad, cause):
    first, damaged, last = read(saved(f"name,score\na,1\n{bad}\nc,3\n"))
    assert (first.integer("score"), last.integer("score")) == (1, 3)
    with pytest.raises(InputError, match=f"row 3: .*{cause}"):
        damaged.text("name")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"name,scor\na,1\n", "no column 'score'. Did you mean 'scor'"),
        (b"name,score,score\na,1,2\n", "both named 'score'"),
        (b"%PDF-1.7", "is a PDF"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x01\x00\x08", "not a text file"),
        (b"\xd0\xcf\x11\xe0", "old or password-protected"),
        (b"PK\x03\x04 cut off", "not a readable xlsx"),
    ],
)
def test_an_unusable_file_is_refused_with_its_cause(saved, content, cause):
    with pytest.raises(InputError, match=cause):
        read(saved(content))
