import csv
import re
from dataclasses import replace
from datetime import date

import pytest

from hypocast.errors import InputError
from hypocast.files.spreadsheets import write_xlsx
from hypocast.results import FILES, FrozenRule, read_results, rows, write_results
from hypocast.statistics.analyses import compute_statistics
from hypocast.statistics.writing import write_statistics
from tests.support.full_results import FREEZE, RULE, full_results, table_of, with_design

RESULTS = full_results(3, mishaps=0.05, generators=("alder", "birch"), methods=("single",))
FIRST = RESULTS.hypotheses[0].hypothesis_id


@pytest.fixture
def folder(tmp_path):
    write_results(RESULTS, tmp_path)
    return tmp_path


def contents(results):
    return results.design, [sorted(results.rows_of(t), key=t.key_of) for t in FILES]


def cells(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def resave(path, change=lambda cell: cell, encoding="utf-8", top="", **dialect):
    table = [[change(cell) for cell in row] for row in cells(path)]
    with path.open("w", encoding=encoding, newline="") as file:
        file.write(top)
        csv.writer(file, **dialect).writerows(table)


def append(path, *lines):
    """Returns the number of the first new row."""
    number = len(cells(path)) + 1
    with path.open("a", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in lines)
    return number


def test_everything_reads_back(tmp_path):
    texts = ["=SUM(A1)", "'-5", 'He said "no",\nthen left', "None", "Белок 🧬", '="007"']
    elements = [("a; b",), ("two\nlines", " x"), ('["a"]',), ("NA",), ("-1", "b"), ()]
    tasks = [
        rows.TaskRow(task_id=f"00{n}", reference=text, key_elements=items, doi="10.1/X")
        for n, (text, items) in enumerate(zip(texts, elements, strict=True))
    ]
    repeat = rows.ModelRow(
        model="4.10", vendor="null", cutoff=date(2026, 6, 15), repeats="elm", simulated=True
    )
    audit = [rows.AuditRow(hypothesis_id=FIRST, stratum="s", weight=1234 / 7, score=None)]
    frozen = dict(RULE) | {"name": "true", "frozen_at": FREEZE.replace(microsecond=5)}
    results = with_design(
        replace(
            RESULTS, tasks=[*RESULTS.tasks, *tasks], models=[*RESULTS.models, repeat], audit=audit
        ),
        cohort="2026-10",
        selection=FrozenRule(**frozen | {"chosen_on": []}),
        rules={"1": FrozenRule(panel=["4.10"], chosen_on=[{"cohort": "no"}])},
        panel_versions={"v2": {"alder": ["gum"]}},
        analysis={"gates": [], "seed": 7, "prevalences": [1e-7]},
    )
    write_results(results, tmp_path)
    assert contents(read_results(tmp_path)) == contents(results)


def test_statistics_of_a_written_folder_are_identical(folder):
    assert compute_statistics(read_results(folder)) == compute_statistics(RESULTS)


def test_a_null_byte_in_a_text_does_not_spoil_the_file(tmp_path):
    write_results(
        replace(RESULTS, ideas=[replace(i, text="a\0b") for i in RESULTS.ideas]), tmp_path
    )
    assert read_results(tmp_path).ideas[0].text == "a b"


def test_writing_again_leaves_no_stale_file(folder):
    written = write_results(replace(RESULTS, predictions=()), folder)
    assert sorted(written) == sorted(folder.iterdir())
    assert not read_results(folder).predictions


def test_statistics_csv_keeps_numbers_and_leaves_the_undefined_empty(tmp_path):
    estimates = compute_statistics(RESULTS)
    write_statistics(estimates, tmp_path / "statistics.csv")
    header, *lines = cells(tmp_path / "statistics.csv")
    saved = [dict(zip(header, line, strict=True)) for line in lines]
    assert [float(r["value"]) if r["value"] else None for r in saved] == [
        e.value for e in estimates
    ]
    assert {row["denominator"] for row in saved if row["analysis"] == "match_rate"} == {"15", ""}


@pytest.mark.parametrize("encoding", ["cp1251", "utf-8-sig", "utf-16"])
def test_a_russian_spreadsheets_files(folder, encoding):
    def russian(cell):
        return {"yes": "Да", "no": "нет"}.get(cell) or re.sub(r"^(\d+)\.(\d+)$", r"\1,\2", cell)

    for path in folder.glob("*.csv"):
        resave(path, russian, encoding, top="Итоги опыта;;\r\n;;\r\n", delimiter=";")
    assert contents(read_results(folder)) == contents(RESULTS)


@pytest.mark.parametrize(("yes", "no"), [("Yes", "NO"), ("1", "0"), ("TRUE", "FALSE")])
def test_ways_to_say_yes(folder, yes, no):
    for name in ("predictions", "random_control", "claim_predictions"):
        resave(folder / f"{name}.csv", lambda cell: {"yes": yes, "no": no}.get(cell, cell))
    assert contents(read_results(folder)) == contents(RESULTS)


@pytest.mark.parametrize("name", ["models", "tasks", "hypotheses", "sets", "predictions", "claims"])
def test_one_file_in_capitals(folder, name):
    resave(folder / f"{name}.csv", str.upper)
    (folder / f"{name}.csv").rename(folder / f"{name.upper()}.CSV")
    design = folder / "analysis.yaml"
    design.write_text(design.read_text().replace("elm", "Elm"))
    assert compute_statistics(read_results(folder)) == compute_statistics(RESULTS)


def test_blank_rows_equal_duplicates_extra_columns_and_workbooks(folder):
    header, *lines = cells(folder / "verdicts.csv")
    (folder / "verdicts.csv").unlink()
    noted = [[*line, "checked"] for line in lines]
    write_xlsx(folder / "verdicts.xlsx", [*header, "comment"], [*noted, [], *noted[:2]])
    append(folder / "models.csv", "", ",,", "ALDER,north")
    assert contents(read_results(folder)) == contents(RESULTS)


@pytest.mark.parametrize(
    ("file", "line", "complaint"),
    [
        ("verdicts", "nobody,fir,3", "hypothesis_id 'nobody' is not in hypotheses.csv"),
        ("verdicts", f"{FIRST},firr,3", "judge 'firr' is not in models.csv. Did you mean 'fir'?"),
        ("verdicts", f"{FIRST},elm,6", "score '6' is outside 0–5"),
        ("verdicts", f"{FIRST},elm,-1", "score '-1' is outside 0–5"),
        ("verdicts", f"{FIRST},elm,2.5", "not a whole number"),
        ("verdicts", f"{FIRST},,2", "judge is empty"),
        ("models", "alder,south", "has vendor 'south' here and 'north' in row 2"),
        ("predictions", f"{FIRST},fir,short,maybe", "neither yes nor no"),
        ("predictions", f"{FIRST},fir,,yes", "prompt is empty"),
        ("predictions", f"{FIRST},fir,long,yes", "is none of short, detailed"),
        ("predictions", f"{FIRST},fir,detailed,yes,85", "probability '85' is outside 0–1"),
        ("hypotheses", "new,T99,alder,single", "task_id 'T99' is not in tasks.csv"),
        ("hypotheses", "new,S0T0000,alder,single", "more than 5 hypotheses"),
        ("random_control", "nobody,yes", "is in neither hypotheses.csv nor claims.csv"),
        ("claim_predictions", "nothing,elm,yes", "is not in claims.csv"),
    ],
)
def test_a_mistake_is_refused_with_its_file_and_row(folder, file, line, complaint):
    number = append(folder / f"{file}.csv", line)
    with pytest.raises(InputError, match=f"{file}.csv, row {number}: .*{re.escape(complaint)}"):
        read_results(folder)


def test_a_misspelt_predictor_in_the_rule_is_refused_with_its_line(folder):
    (folder / "analysis.yaml").write_text("set_size: 5\nselection:\n  panel: [alder, brich]\n")
    with pytest.raises(InputError, match=r"analysis\.yaml, line 3: .*Did you mean 'birch'"):
        read_results(folder)


@pytest.mark.parametrize(
    ("absent", "skipped", "kept"),
    [
        ("claims.csv", "claims", "selection"),
        ("hypotheses.csv", "match_rate", "claims"),
        ("models.csv", "match_rate", "judge_agreement"),
        ("tasks.csv", "hint_rate", "selection"),
        ("analysis.yaml", "selection", "predictor_short"),
    ],
)
def test_an_absent_file_skips_only_its_analyses(folder, absent, skipped, kept):
    (folder / absent).unlink()
    table = table_of(read_results(folder))
    assert f"skipped///{skipped}//reason" in table
    assert any(row.analysis == kept and row.value for row in table.values())
    assert not any(row.analysis == skipped for row in table.values())


def test_coins_that_name_nothing_are_counted(folder):
    (folder / "claims.csv").unlink()
    assert table_of(read_results(folder))["skipped///random_control_rows//reason"].note[:2] == "6 "


def test_the_wrong_folder(tmp_path):
    write_results(RESULTS, tmp_path / "inner")
    with pytest.raises(InputError, match=r"Did you mean .*inner\?"):
        read_results(tmp_path)
    with pytest.raises(InputError, match="is not a folder"):
        read_results(tmp_path / "absent")


def test_two_copies_of_a_file_are_refused(folder):
    write_xlsx(folder / "tasks.xlsx", ["task_id"], [])
    with pytest.raises(InputError, match=r"both tasks\.csv and tasks\.xlsx"):
        read_results(folder)
