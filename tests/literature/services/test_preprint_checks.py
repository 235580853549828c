"""The six ways, the first version's date, and what they mean for a paper."""

import json
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

import pytest

from hypocast.cohort.clearance import clearance
from hypocast.literature.papers import Paper
from hypocast.literature.preprints.checks import PREPRINT_CHECKS, check_paper
from hypocast.literature.preprints.versions import first_posted
from hypocast.literature.pubmed_xml import read_pubmed_xml
from hypocast.literature.services.works import Work
from hypocast.settings.cohorts import CohortSettings
from hypocast.simulator.literature.articles import ALL_WAYS, Preprint
from hypocast.simulator.messages import Response
from tests.support.literature_server import UNAVAILABLE
from tests.support.shared_data import SHARED_DATA, needs_shared_data

ENTERED, EARLY, LATE = date(2026, 9, 1), date(2026, 3, 2), date(2026, 8, 10)
COHORT = CohortSettings(boundary=date(2026, 6, 30))
TITLE = "Loss of <Okp1> slows tendon repair in old okapis"
ABSTRACT = (
    "Tendons of old okapis heal slowly, and the cause is disputed. We measured collagen turnover "
    "in tenocytes after injury and saw that Okp1 falls with age. Deleting Okp1 delayed tendon "
    "repair in young animals, while viral delivery restored stiffness, gait and tendon strength."
)


def publish(server, preprint=None, entered=ENTERED, **more):
    article = server.library.add(TITLE, ABSTRACT, entered=entered, preprint=preprint, **more)
    record = server.ask(lambda s: s.pubmed.record(pmid=article.pmid, doi=None), retrieval_round="0")
    # Without its links, so that only the check can find them.
    return replace(record, preprint_links=())


def check(server, paper, retrieval_round="1", cohort=COHORT, **options):
    literature = server.settings(**options).literature
    rows = server.ask(
        lambda services: check_paper(services, paper, literature, today=server.today),
        retrieval_round=retrieval_round,
        **options,
    )
    assert PREPRINT_CHECKS.from_json(PREPRINT_CHECKS.to_json(rows)) == rows
    return {row.source: row for row in rows}, clearance(paper, rows, cohort, literature)


@pytest.mark.parametrize("way", ALL_WAYS)
def test_each_way_catches_what_only_it_can_find(server, way):
    preprint = Preprint(posted=EARLY, ways=(way,), title="A lesion of the aged giraffid hindlimb")
    paper = publish(server, preprint)

    server.take_down(way.partition("_")[0])
    rows, cleared = check(server, paper)
    assert rows[way].status == "unknown"
    assert (cleared.state, cleared.reason) == ("unknown", "check_unfinished")

    server.take_down("nothing")
    rows, cleared = check(server, paper)
    assert {source: row.status for source, row in rows.items()} == {
        source: "found" if source == way else "none" for source in ALL_WAYS
    }
    assert (cleared.reason, cleared.first_public) == ("early_preprint", EARLY)
    assert rows[way].match_id in cleared.detail
    assert all(row.retrieved_at and row.evidence for row in rows.values())


@pytest.mark.parametrize("host", ["biorxiv", "medrxiv", "research_square"])
def test_every_way_gives_the_first_versions_date(server, host):
    revised = tuple(LATE + timedelta(days) for days in range(5))
    rows, _ = check(server, publish(server, Preprint(posted=EARLY, revised=revised, server=host)))
    assert {(row.posted, len(row.versions)) for row in rows.values()} == {(EARLY, 1)}
    assert len({row.match_id for row in rows.values()}) == 1


def test_all_hits_are_weighed_when_another_preprints_versions_crowd_the_top(server):
    authors = ("Quill, Ada", "Marsh, Bo")
    paper = publish(
        server,
        Preprint(posted=EARLY, title="Giraffid limbs", ways=("crossref_search",)),
        authors=authors,
    )
    revised = tuple(LATE + timedelta(days) for days in range(1, 5))
    publish(
        server, Preprint(posted=LATE, revised=revised, server="research_square"), authors=authors
    )
    rows, cleared = check(server, paper, preprint_sources=["crossref_search"])
    assert [version.posted for version in rows["crossref_search"].found] == [EARLY, LATE]
    assert cleared.reason == "early_preprint"


def test_a_common_name_is_narrowed_until_the_preprint_shows(server):
    for number in range(120):
        other = Preprint(posted=date(2025, 1, 1))
        server.library.add(
            f"Quartz {number}", "", entered=EARLY, authors=["Wang, Yu"], preprint=other
        )
    paper = publish(server, Preprint(posted=EARLY), authors=["Wang, Yu", "Marsh, Bo"])
    assert (
        check(server, paper, preprint_sources=["europepmc_authors"])[1].reason == "early_preprint"
    )


def test_a_late_preprint_moves_the_date_and_admits(server):
    _, cleared = check(server, publish(server, Preprint(posted=LATE)))
    assert (cleared.state, cleared.first_public) == ("clear", LATE)


@pytest.mark.parametrize(("day", "state"), [(30, "excluded"), (31, "clear")])
def test_the_boundary_day_itself_is_too_early(server, day, state):
    posted = date(2026, 5, 31) + timedelta(day)
    assert check(server, publish(server, Preprint(posted=posted)))[1].state == state


def test_a_later_version_is_not_trusted_while_the_first_cannot_be_dated(server):
    ways = ("europepmc_authors",)
    paper = publish(
        server, Preprint(posted=EARLY, revised=(LATE,), server="research_square", ways=ways)
    )
    server.take_down("crossref")
    assert check(server, paper, preprint_sources=ways)[1].state == "unknown"


def test_without_biorxiv_the_date_in_the_doi_stands(server):
    paper = publish(server, Preprint(posted=EARLY, revised=(LATE,)))
    server.take_down("biorxiv")
    assert {row.posted for row in check(server, paper)[0].values()} == {EARLY}


@pytest.mark.parametrize(
    ("work", "asked", "posted"),
    [
        (Work(work_id="x", doi="10.1101/029900v2", posted=LATE), "/10.1101/029900/na", EARLY),
        (
            Work(work_id="x", doi="10.64898/2026.02.27.1", posted=LATE),
            "/10.64898/2026.02.27.1/",
            EARLY,
        ),
        (Work(work_id="x", doi="10.1101/gr.254557.119", posted=LATE), "/crossref/", LATE),
        (Work(work_id="x", doi="10.7554/elife.98765.3", posted=LATE), "elife.98765.1", None),
        (Work(work_id="x", doi="10.26434/chemrxiv-2026-ab-v2", posted=LATE), "2026-ab-v1", None),
    ],
)
def test_a_doi_decides_who_is_asked_for_the_first_version(server, work, asked, posted):
    rows = [{"doi": work.doi, "date": str(day)} for day in (EARLY, LATE)]
    details = json.dumps({"messages": [{"status": "ok"}], "collection": rows}).encode()
    server.instead = lambda request: Response(200, details) if "/details/" in request.path else None
    assert server.ask(lambda services: first_posted(services, work)) == posted
    assert asked in server.requests[0].path


def test_a_bare_year_does_not_backdate_an_arxiv_preprint(server):
    work = Work(work_id="https://arxiv.org/abs/2608.01234v2", posted=date(2026, 1, 1))
    assert server.ask(lambda services: first_posted(services, work)) == date(2026, 8, 1)


def test_an_unsure_match_excludes_until_each_is_overruled(server):
    other = Preprint(
        posted=EARLY, title="Tendon repair in okapis: a screen", abstract="", ways=ALL_WAYS[3:5]
    )
    paper = publish(server, other)
    rows, cleared = check(server, paper)
    match = rows["crossref_search"].match_id
    assert (cleared.reason, rows["crossref_search"].certainty) == ("unsure_match", "unsure")
    assert match in cleared.detail

    def overruling(name, *matches):
        ruling = {name: {"matches": matches, "reason": "Another study."}}
        return CohortSettings(boundary=COHORT.boundary, overrule=ruling)

    assert check(server, paper, cohort=overruling(paper.pmid, "10.1/other"))[1].state == "excluded"
    for name in (paper.pmid, paper.doi.upper()):
        cleared = check(server, paper, cohort=overruling(name, f"https://doi.org/{match}v1"))[1]
        assert (cleared.state, cleared.first_public) == ("clear", ENTERED)


def test_a_sure_match_cannot_be_overruled(server):
    paper = publish(server, Preprint(posted=EARLY))
    ruling = {"matches": [check(server, paper)[0]["pubmed"].match_id], "reason": "I doubt it."}
    cohort = CohortSettings(boundary=COHORT.boundary, overrule={paper.pmid: ruling})
    assert check(server, paper, cohort=cohort)[1].reason == "early_preprint"


@pytest.mark.parametrize("source", ALL_WAYS[:3])
def test_a_recheck_notices_a_retraction(server, source):
    paper = publish(server, retracted_on=date(2026, 12, 1))
    assert check(server, paper, preprint_sources=[source])[1].state == "clear"
    server.today = date(2026, 12, 2)
    assert check(server, paper, "2", preprint_sources=[source])[1].reason == "retracted"


def test_a_recheck_finds_a_preprint_that_was_indexed_late(server):
    paper = publish(server, Preprint(posted=EARLY, indexed=date(2026, 12, 1)))
    assert check(server, paper)[1].state == "clear"
    server.today = date(2026, 12, 2)
    assert check(server, paper)[1].state == "clear"
    assert check(server, paper, "2")[1].reason == "early_preprint"


@pytest.mark.parametrize(("age", "provisional"), [(3, True), (30, False)])
def test_none_for_a_fresh_paper_is_provisional(server, age, provisional):
    paper = replace(publish(server), entered=datetime.now(UTC).date() - timedelta(age))
    cleared = check(server, paper)[1]
    assert (cleared.state, cleared.provisional) == ("clear", provisional)


def test_evidence_counts_while_another_source_is_down(server):
    paper = publish(server, Preprint(posted=EARLY))
    server.take_down("openalex")
    assert check(server, paper)[1].reason == "early_preprint"


def test_a_missing_row_is_not_none(server):
    paper = publish(server)
    rows, literature = list(check(server, paper)[0].values()), server.settings().literature
    assert clearance(paper, rows[1:], COHORT, literature).state == "unknown"
    assert clearance(paper, [], COHORT, literature).state == "unchecked"


def test_a_saved_record_answers_for_pubmed_only_in_a_study_that_needs_nothing_else(server):
    paper = replace(publish(server), origin="export.xml, record 1")
    server.take_down("pubmed")
    assert check(server, paper)[1].state == "unknown"
    cleared = check(server, paper, preprint_sources=["pubmed"])[1]
    assert (cleared.state, cleared.provisional) == ("clear", True)


def test_a_records_own_link_counts_with_no_source_required(server):
    link = "bioRxiv. 2026 Aug 10. doi: 10.64898/2026.03.02.123456."
    paper = Paper(paper_id="1", first_public=ENTERED, preprint_links=(link,))
    assert check(server, paper, preprint_sources=[])[1].reason == "early_preprint"
    assert check(server, replace(paper, preprint_links=()), preprint_sources=[])[1].state == "clear"


def test_a_link_that_cannot_be_dated_never_admits(server):
    paper = replace(publish(server), preprint_links=("Lab server. Report 12.",))
    for sources in (ALL_WAYS, ["crossref_search"], []):
        assert check(server, paper, preprint_sources=sources)[1].reason == "unsure_match"


def test_a_link_with_only_a_pmid_is_looked_up(server):
    earlier = server.library.add("A preprint", "", entered=EARLY)
    paper = replace(publish(server), preprint_links=(f"PMID: {earlier.pmid}",))
    cleared = check(server, paper)[1]
    assert (cleared.reason, cleared.first_public) == ("early_preprint", EARLY)


@needs_shared_data
@pytest.mark.parametrize(
    ("pmid", "first_public"), [("36156117", "2022-06-29"), ("39345789", "2023-03-21")]
)
def test_real_links_give_their_earliest_evidence(server, pmid, first_public):
    (path,) = (SHARED_DATA / "pubmed-xml" / "metapub").rglob(f"*{pmid}*")
    with path.open("rb") as stream:
        (paper,) = read_pubmed_xml(stream, path.name)
    server.instead = lambda request: UNAVAILABLE
    rows, cleared = check(server, paper, preprint_sources=["pubmed"])
    assert (rows["pubmed"].status, str(cleared.first_public)) == ("found", first_public)
