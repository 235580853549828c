import json
from dataclasses import replace
from datetime import date

import pytest

from hypocast.cohort.tasks_file import ReadyTask, read_tasks_file
from hypocast.errors import InputError
from hypocast.files.spreadsheets import write_csv, write_xlsx
from tests.support.shared_data import SHARED_DATA, needs_shared_data

ROW = {
    "id": "7",
    "background": "Old bones heal slowly.",
    "question": "What limits repair?",
    "reference": "Loss of Bmp2 slows it.",
    "key elements": "Bmp2; periosteum",
    "date": "2026-08-15",
    "doi": "https://doi.org/10.5555/A",
    "hint": "0",
}
TASK = ReadyTask(
    source_id="7",
    background="Old bones heal slowly.",
    question="What limits repair?",
    reference="Loss of Bmp2 slows it.",
    key_elements=("Bmp2", "periosteum"),
    first_public=date(2026, 8, 15),
    doi="10.5555/a",
    hint=0,
    where="tasks, row 2",
)


@pytest.fixture
def read(tmp_path):
    def save_and_read(*rows, write=write_csv, columns=None):
        write(tmp_path / "tasks", list(rows[0]), [row.values() for row in rows])
        return read_tasks_file(tmp_path / "tasks", columns=columns, sheet=None)

    return save_and_read


@pytest.mark.parametrize("write", [write_csv, write_xlsx])
def test_a_row_is_a_task(read, write):
    assert read(ROW, write=write) == [TASK]


def test_json_lines_with_a_list_and_a_broken_line(tmp_path):
    line = json.dumps(ROW | {"id": 7.0, "key elements": ["Bmp2", "periosteum"], "hint": 0})
    (tmp_path / "tasks").write_text(f"{line[:30]}\n{line}\n")
    broken, whole = read_tasks_file(tmp_path / "tasks")
    assert whole == TASK
    assert "not a complete JSON object" in broken.problem


def test_a_mapping_renames_joins_and_takes_the_earliest_date(read):
    row = ROW | {"Survey": "First.", "More": "NA", "Aim": "Second.", "Preprint": "Feb 2026"}
    columns = {"background": ("survey", "More", "Aim"), "date": ("date", "Preprint")}
    assert read(row, columns=columns) == [
        replace(TASK, background="First.\n\nSecond.", first_public=date(2026, 2, 1))
    ]


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"questoin": "question"}, "Did you mean 'question'"),
        ({"title": "Heading"}, "no column 'Heading'"),
        ({"title": ()}, "names no column for 'title'"),
    ],
)
def test_a_wrong_mapping_is_refused(read, columns, cause):
    with pytest.raises(InputError, match=cause):
        read(ROW, columns=columns)


@pytest.mark.parametrize(("column", "cell"), [("date", "soon"), ("hint", "3"), ("doi", "pending")])
def test_a_bad_row_cannot_be_admitted_and_spares_the_rest(read, column, cell):
    good, bad = read(ROW, ROW | {"id": "8", column: cell})
    assert good == TASK
    assert bad.first_public is None
    assert bad.problem.startswith(f"{column} {cell!r} is not")


def test_an_ambiguous_date_refuses_the_file_unless_its_column_settles_it(read):
    doubtful = ROW | {"date": "03/09/2026"}
    with pytest.raises(InputError, match="row 2: the date '03/09/2026' could be day-first"):
        read(doubtful)
    assert read(doubtful, ROW | {"date": "15/08/2026"})[0].first_public == date(2026, 9, 3)


def test_every_row_has_an_id_of_its_own(read):
    ids = ["7", "7", "7~2", ""]
    tasks = read(*(ROW | {"id": each} for each in ids))
    assert [task.source_id for task in tasks] == ["7", "7~3", "7~2", "10.5555/a"]


def test_an_id_made_from_the_wording_survives_sorting(read):
    one = ROW | {"id": "", "doi": ""}
    other = one | {"question": "Why?"}
    assert read(one, other)[0].source_id == read(other, one)[1].source_id


@needs_shared_data
def test_moose_chem_loads_through_the_documented_mapping():
    tasks = read_tasks_file(
        SHARED_DATA / "moose-chem" / "chem_research_2024.xlsx",
        sheet="Overall",
        columns={
            "id": "No",
            "background": "Background Little Survey",
            "question": "Background Question",
            "reference": "Main hypothesis",
            "key_elements": "Note",
            "date": "Public Date",
        },
    )
    assert [task.source_id for task in tasks] == [str(number) for number in range(51)]
    assert all(t.question and t.reference and t.key_elements and t.title for t in tasks)
    assert all(task.background for task in tasks)
    assert {task.first_public.year for task in tasks} == {2024}
    assert tasks[0].first_public == date(2024, 8, 7)
