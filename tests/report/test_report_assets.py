import shutil
from dataclasses import replace

import pytest

from assets.catalogue import PIPELINE
from hypocast.pipeline.connections import DIRECT
from hypocast.pipeline.executing import execute
from hypocast.pipeline.steps import Node, Pipeline
from hypocast.storage.partitions import Partition
from tests.support.follow_up import following, register
from tests.support.planting import forget
from tests.support.reports import page_of, words
from tests.support.studies import TrialStudy

WINTER = {
    "window": {"from": "2026-09-01", "to": "2026-09-12"},
    "boundary": "2026-06-30",
    "tasks": 2,
}


@pytest.fixture(scope="module")
def reported(tmp_path_factory):
    """Two cohorts, of which one is named like the study's own report."""
    study = TrialStudy.create(
        tmp_path_factory.mktemp("reported"), cohorts={"autumn": {"tasks": 5}, "study": WINTER}
    )
    study.run(pipeline=PIPELINE)
    return study


@pytest.fixture
def copy(reported, tmp_path):
    return TrialStudy(shutil.copytree(reported.root, tmp_path / "study"))


def read(study, name="autumn"):
    return page_of({"report.html": (study.root / "reports" / name / "report.html").read_bytes()})


def make_report(study, pipeline=PIPELINE):
    with study.open() as opened:
        return execute(
            pipeline, opened, Node(pipeline.maker("report"), Partition("autumn")), DIRECT
        )


def test_rows_list_the_files_and_a_second_run_has_nothing_to_do(reported):
    listed = reported.column("SELECT path FROM report UNION ALL SELECT path FROM study_report")
    saved = (reported.root / "reports").rglob("*.*")
    assert sorted(listed) == sorted(path.relative_to(reported.root).as_posix() for path in saved)
    assert reported.attempt(pipeline=PIPELINE) == {}


def test_a_cohorts_report_tells_what_only_the_study_knows(reported):
    page = read(reported)
    calls = reported.one("SELECT count(*) FROM calls WHERE cohort = 'autumn'")
    assert f"{calls} calls to models cost" in words(page, "spend")
    assert "looked for in 6 ways" in words(page, "limits")
    assert "birch is both judge and predictor" in words(page, "limits")
    assert "from 2026-08-01 to 2026-08-12" in words(page, "methods")
    assert not page.xpath("//*[@id='missing']")
    abstracts = reported.column(
        "SELECT abstract FROM pubmed_candidates WHERE length(abstract) > 99"
    )
    assert abstracts
    assert not any(abstract in page.text_content() for abstract in abstracts)


def test_the_studys_report_spans_the_cohorts(reported):
    page = read(reported, "_study")
    assert "2 finished cohorts: autumn and study" in page.text_content()
    assert f"{reported.calls()} calls" in words(page, "spend")
    assert page.xpath("//*[@id='figure-model-versions']")
    links = page.xpath("//*[@id='cohorts']//a/@href")
    assert [(reported.root / "reports/_study" / link).is_file() for link in links] == [True, True]


def test_an_unfinished_cohort_says_what_is_missing_and_drops_old_tables(copy):
    own = copy.root / "reports/autumn/tables/mine.csv"
    own.write_text("kept")
    forget(copy, "verdicts")
    made = make_report(copy).made
    page = read(copy)
    assert "Unfinished" in made.note
    assert "verdicts [autumn × birch] is missing" in words(page, "missing")
    assert not page.xpath("//data")
    assert not (own.parent / "match-rates.csv").exists()
    assert own.exists()


def test_a_cohort_with_nothing_made_still_has_a_report(study):
    assert make_report(study).attempt.ended == "published"
    assert "tasks [autumn] is missing" in words(read(study), "missing")


@pytest.mark.parametrize(
    ("suffix", "old", "new", "check"),
    [
        (".html", b'<data value="0.', b'<data value="0.7', "numbers_are_statistics"),
        ("selection.svg", b"SIMULATED", b"", "simulation_is_marked"),
    ],
)
def test_a_wrong_number_or_a_lost_mark_stops_the_report(copy, suffix, old, new, check):
    step, before = PIPELINE.maker("report"), read(copy).text_content()

    async def build(work):
        made = await step.build(work)
        spoilt = {p: c.replace(old, new) for p, c in made.files.items() if p.endswith(suffix)}
        return replace(made, files={**made.files, **spoilt})

    faulty = Pipeline(replace(s, build=build) if s is step else s for s in PIPELINE.steps)
    attempt = make_report(copy, faulty).attempt
    assert [each.name for each in attempt.checks if each.status == "failed"] == [check]
    assert read(copy).text_content() == before


def test_follow_up_reaches_the_registered_cohort_and_the_study(copy, tmp_path):
    register(copy)
    with following(copy, tmp_path / "followed") as study:
        entry = next(each for each in study.entries if each.source_match == "non_match")
        study.record(entry, "supports")
        made = study.run("study_report", pipeline=PIPELINE)
        assert "report [study]" not in made
        for name in ("autumn", "_study"):
            findings = words(read(study, name), "findings")
            assert "1 supported, 0 contradicted" in findings
            assert "interim" in findings
            assert (study.root / "reports" / name / "figures/follow-up.svg").is_file()
