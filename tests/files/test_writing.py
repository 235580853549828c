import csv
import errno

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hypocast.errors import HypocastError, InputError
from hypocast.files.atomic import replacing
from hypocast.files.spreadsheets import write_csv, write_xlsx
from hypocast.files.tabular import read_table

FORMULAS = ["=1+1", "+SUM(A1:A9)", "-2+3", "@SUM(A1)", '="007"', "'=1+1"]
TEXTS = [*FORMULAS, "'tis", "007", "#N/A", 'a, "b";\nc', "Старение"]


def read_back(path):
    return [row.text("text") for row in read_table(path, wanted={"text": ()}, required=["id"])]


@pytest.mark.parametrize("write", [write_csv, write_xlsx])
def test_text_reads_back_unchanged(tmp_path, write):
    write(tmp_path / "out", ["id", "text"], enumerate(TEXTS))
    assert read_back(tmp_path / "out") == TEXTS


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(st.lists(st.text("=+-@'\",;|\t\n a`").map(str.strip), max_size=5))
def test_any_trimmed_text_survives_csv(tmp_path_factory, texts):
    write_csv(path := tmp_path_factory.getbasetemp() / "any.csv", ["id", "text"], enumerate(texts))
    assert read_back(path) == texts


def test_csv_guards_formulas_but_not_numbers(tmp_path):
    write_csv(path := tmp_path / "out.csv", ["=name"], [[*FORMULAS, "\t=1", -2.5, float("nan")]])
    with path.open(newline="", encoding="utf-8") as file:
        header, row = csv.reader(file)
    assert header == ["'=name"]
    assert row == [*(f"'{text}" for text in FORMULAS), "'\t=1", "-2.5", ""]


def test_xlsx_holds_no_formula(tmp_path):
    write_xlsx(path := tmp_path / "out.xlsx", ["text"], [[text] for text in FORMULAS])
    assert {cell.data_type for cell in openpyxl.load_workbook(path).active["A"]} == {"s"}


def test_text_too_long_for_xlsx_is_refused_not_cut(tmp_path):
    with pytest.raises(InputError, match="row 2: a text is too long"):
        write_xlsx(tmp_path / "out.xlsx", ["text"], [["a" * 40_000]])


def test_the_old_file_stands_until_the_new_one_is_whole(tmp_path):
    (path := tmp_path / "out.csv").write_text("old")
    with replacing(path) as temporary:
        temporary.write_text("new")
        assert path.read_text() == "old"
        assert list(tmp_path.glob("*.csv")) == [path]
    assert path.read_text() == "new"


@pytest.mark.parametrize(
    ("fault", "seen", "message"),
    [
        (KeyboardInterrupt(), KeyboardInterrupt, None),
        (OSError(errno.ENOSPC, "No space"), HypocastError, "the disk is full"),
    ],
)
def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, fault, seen, message):
    def rows():
        yield ["new"]
        raise fault

    (path := tmp_path / "out.csv").write_text("old")
    with pytest.raises(seen, match=message):
        write_csv(path, ["text"], rows())
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def test_a_folder_in_the_way_is_named(tmp_path):
    with pytest.raises(HypocastError, match="it is a folder"):
        write_csv(tmp_path, ["text"], [])
