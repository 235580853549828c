import json

import pytest

from hypocast.errors import InputError
from hypocast.files.spreadsheets import write_xlsx
from hypocast.shortlist.reading import read_lab_file

HEADER = ("question", "background", "hypothesis", "owner")
ROWS = [("Why?", "Known.", "-80 °C harms it", "Ada"), ("How?", "", "", "=Bo")]


def read(tmp_path, text, **options):
    (tmp_path / "lab.csv").write_text(text, encoding="utf-8")
    return read_lab_file(tmp_path / "lab.csv", **options)


def cells(file):
    return [(e.question, e.background, e.hypothesis, *e.others) for e in file.entries]


def test_csv_xlsx_and_json_lines_read_the_same(tmp_path):
    write_xlsx(tmp_path / "lab.xlsx", HEADER, ROWS)
    lines = "\n".join(json.dumps(dict(zip(HEADER, row, strict=True))) for row in ROWS)
    semicolons = "Our ideas\n\n" + "\r\n".join(";".join(row) for row in [HEADER, *ROWS])
    for file in (
        read_lab_file(tmp_path / "lab.xlsx"),
        read(tmp_path, lines),
        read(tmp_path, semicolons),
    ):
        assert (cells(file), file.other_columns) == (ROWS, ("owner",))


def test_columns_can_be_mapped_and_the_question_given_once(tmp_path):
    file = read(
        tmp_path, "idea,hypothesis\nA,old\n", columns={"hypothesis": "Idea"}, question="Why?"
    )
    assert cells(file) == [("Why?", "", "A", "old")]


def test_a_background_written_once_serves_the_whole_question(tmp_path):
    file = read(tmp_path, "question,background,hypothesis\nWhy?,Known.,A\nWhy?,,B\n")
    assert [entry.background for entry in file.entries] == ["Known.", "Known."]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("question,hypothesis\n", "no rows"),
        ("question,hypothesis,cost\nWhy?,A,3\nTotal,,3\n", "row 3: 'Total' seems"),
        ("topic,hypothesis\nWhy?,A\n", "no column 'question'.*--column"),
        ("question,hypotesis\nWhy?,A\n", "but has 'hypotesis'"),
        ("question,hypothesis 1,hypothesis 2\nWhy?,A,B\n", "but has 'hypothesis [12]'"),
        ("question,hypothesis\nWhy?,A\n,B\n", "row 3: the question is empty"),
        ("question,hypothesis\nWhy?,A, then B\n", "row 2: it has 3 cells"),
        ('{"question": "Why?", "hypotheses": ["A", "B"]}', "seems to hold a list"),
        ("question,background\nWhy?,X\nWhy?,Y\nWhy?,\n", "row 4: the background is empty"),
    ],
)
def test_what_could_be_misread_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)
