import json

import pytest

from hypocast.files.spreadsheets import write_csv
from hypocast.files.tabular import read_table
from hypocast.simulator import minds
from tests.support.follow_up import entries_of, register
from tests.support.in_process import fails, history, succeeds
from tests.support.shared_data import SHARED_DATA, needs_shared_data
from tests.support.studies import TrialStudy

PANEL = ["ash", "birch", "cedar"]


def lab_study(root, gate="ash"):
    rule = {"gate": gate, "panel": PANEL}
    return TrialStudy.create(root, cohorts=None, roles={"predictors": PANEL}, selection=rule)


@pytest.fixture
def lab(tmp_path):
    return lab_study(tmp_path / "study")


def lab_file(tmp_path, rows, header=("question", "hypothesis")):
    write_csv(tmp_path / "Lab ideas.csv", header, rows)
    return tmp_path / "Lab ideas.csv"


def ideas(questions, each):
    return [
        (f"Why does organ {q} age?", f"Kinase {q}.{h} is lost.")
        for q in range(questions)
        for h in range(each)
    ]


def table(path):
    sheet = read_table(path, wanted={}, required=["shortlisted"])
    padding = [""] * len(sheet.header)
    return [dict(zip(sheet.header, [*line.row.cells, *padding], strict=False)) for line in sheet]


def shortlist(study, file, *options, out="table.csv"):
    output = succeeds(study, "shortlist", file, "--out", study.root / out, *options)
    return table(study.root / out), output


def chosen(rows):
    return {row["hypothesis"] for row in rows if row["shortlisted"] == "yes"}


def test_the_gate_first_gives_the_whole_panel_s_list_with_fewer_calls(lab, tmp_path):
    file, everyone = lab_file(tmp_path, ideas(20, 7)), lab_study(tmp_path / "all", gate=None)
    rows, output = shortlist(lab, file)
    all_votes, _ = shortlist(everyone, file)
    assert chosen(rows) == chosen(all_votes) != set()
    assert sorted(set(lab.column("SELECT size FROM generation_sets"))) == [2, 5]
    with_survivor = lab.one(
        "SELECT count(DISTINCT set_id) FROM generations JOIN predictions USING (hypothesis_id) "
        "WHERE predictor = 'ash' AND answer = 'yes'"
    )
    asked = "SELECT count(*) FROM calls WHERE attempt = 1"
    assert lab.one(asked) == 40 + 2 * with_survivor < everyone.one(asked) == 120
    assert {row["vote_birch"] for row in rows} == {"yes", "no", "not_asked"}
    assert chosen(rows[: len(chosen(rows))]) == chosen(rows)
    for text in (output, rows[-1]["rule_record"]):
        assert "have not been measured in this study" in text
    assert "SIMULATED" in output
    assert lab.plan().new_calls == 0


def test_the_same_texts_again_add_and_cost_nothing(lab, tmp_path):
    first, _ = shortlist(lab, lab_file(tmp_path, ideas(1, 7)))
    before = history(lab)
    noted = [(*row, "new note") for row in reversed(ideas(1, 7))]
    again, output = shortlist(lab, lab_file(tmp_path, noted, ("question", "hypothesis", "note")))
    assert "already, as cohort lab-ideas" in output
    assert history(lab) == before
    assert chosen(again) == chosen(first)
    assert {row["note"] for row in again} == {"new note"}


def test_a_longer_file_is_a_new_cohort_that_pays_only_for_new_sets(lab, tmp_path):
    shortlist(lab, lab_file(tmp_path, ideas(1, 5)))
    shortlist(lab, lab_file(tmp_path, ideas(1, 10)))
    assert len(lab.column("SELECT DISTINCT cohort FROM tasks")) == 2
    assert lab.one("SELECT count(*) FROM calls WHERE model = 'ash'") == 2


def test_the_list_can_be_registered(lab, tmp_path):
    rows, _ = shortlist(lab, lab_file(tmp_path, ideas(3, 7)))
    register(lab, "lab-ideas")
    assert {each.text for each in entries_of(lab) if each.selected} == chosen(rows) != set()
    assert {each.source_match for each in entries_of(lab)} == {"no_reference"}


def test_the_cost_can_be_seen_first(lab, tmp_path):
    before, file = history(lab), lab_file(tmp_path, [*ideas(1, 7), ("Why do we nap?", "")])
    assert "10 new calls, $" in succeeds(lab, "shortlist", file, "--plan")
    assert history(lab) == before


@pytest.mark.parametrize("out", ["table.csv", "table.xlsx"])
def test_own_hypotheses_and_open_questions_keep_their_cells(lab, tmp_path, out):
    texts = ['=HYPERLINK("x")', "+Ca rises", "-80 °C harms it", "@night it fails"]
    rows = [("=Why?", text, text, "old") for text in [*texts, texts[0]]] + [("How?", "", "Bo", "")]
    file = lab_file(tmp_path, rows, ("question", "hypothesis", "owner", "fate"))
    found, _ = shortlist(lab, file, "--name", "june", out=out)
    own = [row for row in found if row["proposed_by"] == "lab"]
    assert sorted(
        (r["question"], r["hypothesis"], r["owner"], r["lab_fate"]) for r in own
    ) == sorted(rows[:5])
    assert [(r["question"], r["owner"]) for r in found if r["proposed_by"] == "ash"] == [
        ("How?", "Bo")
    ] * 5
    assert lab.one("SELECT count(*) FROM generations WHERE cohort = 'june'") == 9
    assert out.endswith("xlsx") or "'+Ca rises" in (lab.root / out).read_text()


def test_a_gap_is_shown_as_a_gap(lab, tmp_path, monkeypatch):
    def mind(asked):
        return {"H1": "perhaps" if asked.model_id == "birch" else "yes"}

    monkeypatch.setitem(minds._MINDS, "forecast_short", mind)
    lab.edit(models={"dogwood": {"retired": True}})
    lab.edit(roles={"generators": ["dogwood"], "judges": ["ash", "birch", "cedar"]})
    rows, output = shortlist(lab, lab_file(tmp_path, [*ideas(1, 1), ("How?", "")]))
    assert [(r["shortlisted"], r["fate"], r["vote_birch"]) for r in rows] == [
        ("gap", "gap", "gap"),
        ("gap", "not_proposed", ""),
    ]
    assert rows[0]["gap_reason"].startswith("birch: unreadable")
    assert "1 undecided" in output


def test_the_rule_s_record_is_the_study_s_own_figure(finished, tmp_path):
    figures = finished.sql(
        "SELECT numerator, denominator FROM pooled_statistics WHERE generator = '' "
        "AND subject LIKE '%:final' AND threshold = 'main' AND metric IN ('ppv', 'sensitivity')"
    )
    file = lab_file(tmp_path, ideas(1, 2))
    record = shortlist(finished, file)[0][0]["rule_record"]
    assert record.startswith("SIMULATED. On tasks that came after the rule was frozen (3 tasks)")
    assert len(figures) == 2
    assert all(f"({f['numerator']:.0f} of {f['denominator']:.0f}" in record for f in figures)

    finished.edit(selection={"gate": None, "panel": ["birch"]})
    assert "not been measured" in shortlist(finished, file)[1]
    finished.run("statistics")
    assert "may have chosen the rule, so likely too high" in shortlist(finished, file)[1]
    assert "no outcomes to export" in fails(
        finished, "export", "--cohort", "lab-ideas", "--out", "x"
    )


def test_mistakes_are_refused_before_anything_is_added(lab, tmp_path):
    file = lab_file(tmp_path, [("How?", "")])
    lab.write("notes.csv", "shortlisted,hypothesis,question,fate,yes_votes,our notes\n")
    assert "would be lost" in fails(lab, "shortlist", file, "--out", file)
    assert "would be lost" in fails(lab, "shortlist", file, "--out", lab.root / "notes.csv")
    assert ".csv or .xlsx" in fails(lab, "shortlist", file, "--out", tmp_path / "table.pdf")
    assert "cannot be a name" in fails(lab, "shortlist", file, "--name", "a/b")
    assert "--column question" in fails(lab, "shortlist", file, "--column", "question")
    lab.edit(budget_usd=5, models={"ash": {"price": None}})
    assert "has no `price`" in fails(lab, "shortlist", file)
    lab.edit(roles={"generators": []})
    assert "row 2: the question has no hypothesis" in fails(lab, "shortlist", file)
    lab.edit(selection=None)
    assert "needs a rule" in fails(lab, "shortlist", file)


@needs_shared_data
def test_the_400_hypotheses_of_moose_chem(lab, tmp_path):
    folder = SHARED_DATA / "moose-chem"
    columns = {"Research Question": "Background Question", "Survey": "Background Little Survey"}
    sheet = read_table(
        folder / "chem_research_2024.xlsx", wanted={}, required=columns.values(), sheet="Overall"
    )
    tasks = [{name: line.text(header) for name, header in columns.items()} for line in sheet]
    judged = map(json.loads, (folder / "judged_hypotheses.jsonl").read_text().splitlines())
    file = tmp_path / "moose.jsonl"
    file.write_text("".join(json.dumps(tasks[row["paper_index"]] | row) + "\n" for row in judged))
    rows, _ = shortlist(lab, file, "--column", "background=Survey")
    assert len(rows) == len({row["hypothesis_id"] for row in rows}) == 400
    assert {row["shortlisted"] for row in rows} == {"yes", "no"}
    assert sum(int(row["expert_score"]) >= 3 for row in rows) == 146
    assert lab.calls() < 3 * lab.one("SELECT count(*) FROM generation_sets")
    (sent,) = lab.column("SELECT string_agg(request) FROM calls")
    assert not any(row["ground_truth"][:80] in sent for row in rows)
