import csv
from dataclasses import replace

import pytest
from openpyxl import load_workbook

from hypocast.errors import HypocastError, InputError
from hypocast.ledger.ledger import Ledger
from hypocast.results import read_results, write_results
from hypocast.statistics.audit import draw_audit, read_audit, rewrite_audit, with_audit
from tests.support.invented_studies import invented_results

RESULTS = invented_results()


@pytest.fixture
def records(tmp_path):
    with Ledger.open(tmp_path) as ledger:
        yield ledger.records


@pytest.fixture
def codes(records, tmp_path):
    draw_audit(records, RESULTS, 12, tmp_path / "blank.csv")
    return [row[0] for row in cells(tmp_path / "blank.csv")[1:]]


@pytest.fixture
def read(records, tmp_path):
    def read_text(text, by="Ada", encoding="utf-8"):
        (tmp_path / "scored.csv").write_bytes(text.encode(encoding))
        return read_audit(records, tmp_path / "scored.csv", by)

    return read_text


def cells(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def scores(records):
    return [row.score for row in with_audit(records, RESULTS).audit if row.score is not None]


def test_scores_typed_into_a_workbook_reach_their_hypotheses(records, tmp_path):
    path = tmp_path / "audit.xlsx"
    assert draw_audit(records, RESULTS, 40, path).rows == 40
    book = load_workbook(path)
    for _, score, text, *_ in book.active.iter_rows(min_row=2):
        score.value = int(text.value.strip("Idea .")) % 6
    book.save(path)
    (outcome,) = read_audit(records, path, "Ada")
    assert str(outcome) == (
        "Recorded 40 new and 0 changed scores by Ada. "
        "40 of the 40 hypotheses drawn from autumn are scored."
    )
    audited = with_audit(records, RESULTS)
    assert [row.score for row in audited.audit] == [
        int(row.hypothesis_id[1:]) % 6 for row in audited.audit
    ]
    write_results(audited, tmp_path / "export")
    assert list(read_results(tmp_path / "export").audit) == audited.audit


def test_the_sheet_is_the_same_whatever_generator_judges_and_predictors_did(records, tmp_path):
    other = invented_results(4, seed=1)
    other = replace(other, hypotheses=[replace(row, method="omega") for row in other.hypotheses])
    draw_audit(records, invented_results(4), 20, tmp_path / "one.csv")
    (tmp_path / "elsewhere").mkdir()
    with Ledger.open(tmp_path / "elsewhere") as ledger:
        draw_audit(ledger.records, other, 20, tmp_path / "other.csv")
    sheet = cells(tmp_path / "one.csv")
    assert sheet == cells(tmp_path / "other.csv")
    places = [int(row[2].strip("Idea .")) for row in sheet[1:6]]
    assert max(places) - min(places) == 4
    assert places != sorted(places)


@pytest.mark.parametrize("text", ["=1+1", "+CD8 cells", "-2 fold", "@SUM(A1)"])
def test_formula_like_text_stays_text(records, tmp_path, text):
    results = replace(RESULTS, hypotheses=[replace(row, text=text) for row in RESULTS.hypotheses])
    draw_audit(records, results, 1, tmp_path / "a.xlsx")
    rewrite_audit(records, results, tmp_path / "a.csv")
    cell = load_workbook(tmp_path / "a.xlsx").active["C2"]
    assert (cell.value, cell.data_type) == (text, "s")
    assert cells(tmp_path / "a.csv")[1][2] == f"'{text}"


def test_a_sheet_reads_as_people_save_it(records, codes, read):
    text = (
        f"Аудит\r\n\r\n Score ;заметки;CODE\r\n4,0;да;{codes[0].upper()}\r\n;;\r\n;;{codes[1]}\r\n"
    )
    read(text, encoding="cp1251")
    assert scores(records) == [4]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("{1},6", "row 3: the score 6 is off the scale"),
        ("{1},2.5", "row 3: score '2.5'"),
        ("{1},maybe", "row 3: score 'maybe'"),
        ("row-0,3", "row 3: the code 'row-0' is in no sample"),
        (",3", "row 3: the code '' is in no sample"),
        ("{0},4", "row 3: .* scored 4 here but 3 in row 2"),
    ],
)
def test_one_bad_row_is_named_and_nothing_is_recorded(records, codes, read, row, message):
    with pytest.raises(InputError, match=message):
        read(f"code,score\n{{0}},3\n{row}\n".format(*codes))
    assert scores(records) == []


def test_a_blank_sheet_or_a_blank_name_is_refused(records, codes, read, tmp_path):
    with pytest.raises(InputError, match="has no scores"):
        read_audit(records, tmp_path / "blank.csv", "Ada")
    with pytest.raises(InputError, match="name of the person"):
        read(f"code,score\n{codes[0]},3\n", by=" ")


def test_a_person_may_revise_and_several_people_vote(records, codes, read):
    def score(value, by):
        (outcome,) = read(f"code,score\n{codes[0]},{value}\n", by)
        return outcome.new, outcome.changed, *scores(records)

    assert score(0, "Ada") == (1, 0, 0)
    assert score(0, "Ada") == (0, 0, 0)
    assert score(5, "ada") == (0, 1, 5)
    assert score(2, "Ben") == (1, 0, 2)
    assert score(3, "Cy") == (1, 0, 3)


def test_cohorts_with_the_same_ids_keep_their_own_scores(records, codes, read, tmp_path):
    winter = replace(RESULTS, design=RESULTS.design.model_copy(update={"cohort": "winter"}))
    draw_audit(records, winter, 12, tmp_path / "winter.csv")
    assert [outcome.cohort for outcome in read(f"code,score\n{codes[0]},3\n")] == ["autumn"]
    assert {row.score for row in with_audit(records, winter).audit} == {None}


@pytest.mark.parametrize("name", ["scored.csv", "audit.pdf", "scored.csv/audit.csv"])
def test_a_refused_path_uses_no_draw_and_overwrites_nothing(records, tmp_path, name):
    (tmp_path / "scored.csv").write_text("work")
    with pytest.raises(HypocastError, match=name):
        draw_audit(records, RESULTS, 10, tmp_path / name)
    assert (tmp_path / "scored.csv").read_text() == "work"
    assert not with_audit(records, RESULTS).audit


def test_results_without_references_cannot_be_audited(records, tmp_path):
    with pytest.raises(InputError, match="lack its text or its task's reference"):
        draw_audit(records, replace(RESULTS, tasks=[]), 10, tmp_path / "a.csv")


def test_a_lost_sheet_is_written_again(records, codes, tmp_path):
    rewrite_audit(records, RESULTS, tmp_path / "again.csv")
    assert cells(tmp_path / "again.csv") == cells(tmp_path / "blank.csv")


def test_a_draw_adds_to_a_recorded_audit_but_never_displaces_an_imported_one(
    records, codes, tmp_path
):
    audited = with_audit(records, RESULTS)
    imported = replace(audited, design=RESULTS.design.model_copy(update={"cohort": "theirs"}))
    with pytest.raises(InputError, match="imported with an audit"):
        draw_audit(records, imported, 5, tmp_path / "more.csv")
    draw_audit(records, audited, 5, tmp_path / "more.csv")
    assert len(with_audit(records, RESULTS).audit) == len(codes) + 5
