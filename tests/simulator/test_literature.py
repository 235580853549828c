"""What the invented literature plants, and that its searches mean what they say."""

import asyncio
import json
from collections import Counter
from datetime import date, timedelta

import pytest

from hypocast.cohort.candidates import gather_candidates
from hypocast.cohort.clearance import clearance
from hypocast.cohort.screening import screen
from hypocast.concurrency import finish_all
from hypocast.ledger.ledger import Ledger
from hypocast.literature.jats import read_full_text
from hypocast.literature.preprints.checks import check_paper
from hypocast.literature.services import open_services
from hypocast.settings.cohorts import CohortSettings
from hypocast.settings.simulator import SimulatorSettings
from hypocast.settings.study import Settings
from hypocast.simulator.biology import SYSTEMS, question_of, true_mechanism
from hypocast.simulator.literature.articles import ALL_WAYS
from hypocast.simulator.literature.invention import SHARES, system_of
from hypocast.simulator.literature.services import SimulatedLiterature
from hypocast.simulator.literature.statements import effects_in, findings_in
from hypocast.simulator.messages import Request

TODAY, START, END = date(2026, 11, 1), date(2026, 8, 1), date(2026, 10, 12)


@pytest.fixture(scope="module")
def literature():
    return SimulatedLiterature(SimulatorSettings())


@pytest.fixture(scope="module")
def research(literature):
    return [each for each in literature.library.entered(START, END) if each.kind != "test"]


def found(literature, term, today=TODAY, **more):
    query = {"term": term, "retmax": "9999", **more}
    reply = literature.handle(Request("GET", "/pubmed/esearch.fcgi", query), today)
    return set(json.loads(reply.body)["esearchresult"]["idlist"])


def test_a_demo_window_holds_every_planted_kind(research):
    kinds = Counter(article.kind for article in research)
    assert all(abs(kinds[kind] / len(research) - share) < 0.05 for kind, share in SHARES.items())
    assert set(kinds) == set(SHARES)
    early = [article.preprint for article in research if article.kind == "early_preprint"]
    assert {preprint.ways for preprint in early} == {ALL_WAYS, *((way,) for way in ALL_WAYS)}


def test_abstracts_state_the_true_mechanism_of_a_question_of_their_own(research):
    tasks = [each for each in research if each.kind not in ("review", "unsuitable")]
    assert len({question_of(article.abstract) for article in tasks}) == len(tasks)
    for article in tasks:
        truth = true_mechanism(0, question_of(article.abstract))
        background, _, results = article.abstract.partition("remains unknown.")
        assert truth.finding in results
        assert (truth.target in background) == (article.kind == "leaky")
    assert all(("atlas" in each.title) == (each.kind == "unsuitable") for each in research)
    assert system_of(0, 5) != system_of(0, 5 + SYSTEMS)


def test_the_checks_recover_what_was_planted(literature, tmp_path):
    cohort = CohortSettings(window={"from": START, "to": "2026-09-05"}, boundary="2026-06-30")
    settings = Settings.model_validate({"literature": {"base_url": "simulated"}})
    today = date(2027, 4, 1)

    async def fate(services, paper):
        if exclusion := screen(paper, cohort, settings.literature):
            return exclusion.reason
        checks = await check_paper(services, paper, settings.literature, today=today)
        return clearance(paper, checks, cohort, settings.literature).reason

    async def fates(ledger):
        async with open_services(
            settings, ledger, {}, retrieval_round="1", today=today
        ) as services:
            papers = await gather_candidates(tmp_path, cohort, settings.literature, services)
            inside = [paper for paper in papers if paper.published >= START]
            return zip(
                inside, await finish_all(fate(services, each) for each in inside), strict=True
            )

    with Ledger.open(tmp_path) as ledger:
        seen = {
            (literature.library.by_pmid(paper.pmid, today).kind, reason)
            for paper, reason in asyncio.run(fates(ledger))
        }
    assert seen == {
        *((kind, "") for kind in ("plain", "late_preprint", "leaky", "unsuitable")),
        *((kind, kind) for kind in ("early_preprint", "unsure_match", "retracted")),
        *((kind, kind) for kind in ("short_abstract", "review")),
        ("preprint_indexed_later", "early_preprint"),
        ("retracted_later", "retracted"),
    }


def test_a_reply_depends_only_on_seed_request_and_date():
    request = Request("GET", "/openalex/works", {"search": "aging mice"})
    literature, fresh, other = (
        SimulatedLiterature(SimulatorSettings(seed=seed, papers_per_day=1)) for seed in (0, 0, 1)
    )
    literature.handle(request, date(2027, 1, 1))
    assert literature.handle(request, END) == fresh.handle(request, END)
    assert literature.handle(request, END) != other.handle(request, END)
    assert literature.handle(request, END) != literature.handle(request, START)


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        ("okapi", "ABC"),
        ("okapi[ti]", "AB"),
        ("okapi AND tendon", "AC"),
        ("okapi tendon", "AC"),
        ("okapi NOT tendon", "B"),
        ('"okapi tendon"[tiab]', "A"),
        ("okapi tendon[tiab]", "A"),
        ("gut OR zebra AND tendon", "C"),
        ("gut OR (zebra AND tendon)", "BC"),
        ("okap*[ti]", "AB"),
        ("okap[ti]", ""),
        ('okapi AND "Nat Aging"[ta]', "B"),
        ("okapi AND review[pt]", "C"),
        ('"Quill A"[au]', "A"),
        ('okapi AND ("2026/08/02"[edat] : "2026/08/03"[edat])', "BC"),
        ("okapi AND 2026/08/01:2026/08/02[dp]", "AB"),
    ],
)
def test_the_search_language(term, expected):
    literature = SimulatedLiterature(SimulatorSettings(papers_per_day=0))
    add, days = literature.library.add, [START + timedelta(n) for n in range(3)]
    added = {
        "A": add("Okapi tendon", "", entered=days[0], authors=["Quill, Ada"]),
        "B": add("Okapi gut", "", entered=days[1], journal="Nat Aging"),
        "C": add("Zebra tendon", "As in the okapi.", entered=days[2], publication_types=["Review"]),
    }
    assert found(literature, term) == {added[letter].pmid for letter in expected}


def test_nothing_shows_before_its_day():
    literature = SimulatedLiterature(SimulatorSettings())
    late = literature.library.add("Okapi", "", entered=START, indexed=END)
    on_entry = {"mindate": "2026/08/01", "maxdate": "2026/08/01"}
    assert found(literature, "okapi", END - timedelta(1), **on_entry) == set()
    assert found(literature, "okapi", END, **on_entry) == {late.pmid}
    assert found(literature, "okapi", END, **on_entry, datetype="crdt") == set()
    tomorrows = next(literature.library.entered(TODAY + timedelta(1), date(2027, 1, 1)))
    assert literature.library.by_pmid(tomorrows.pmid, TODAY) is None


def test_later_papers_test_the_mechanisms_of_earlier_ones(literature, research):
    later = literature.library.entered(TODAY, date(2026, 12, 31))
    findings = [finding for article in later for finding in findings_in(article.abstract)]
    truths = {true_mechanism(0, question_of(each.abstract) or "") for each in research}
    revisited = Counter(each.supported for each in findings if each.mechanism in truths)
    assert revisited[True] > revisited[False] > 0
    tested = findings[0].mechanism
    assert found(
        literature,
        f'{tested.target} AND "{tested.process}"',
        TODAY,
        mindate="2026/11/01",
        maxdate="2026/11/01",
    )


@pytest.mark.parametrize("kind", ["open", "no_results"])
def test_full_text_states_the_planted_effects(literature, research, kind):
    article = next(each for each in research if each.full_text == kind)
    reply = literature.handle(Request("GET", f"/europepmc/{article.pmcid}/fullTextXML"), TODAY)
    text = read_full_text(reply.body, "simulated")
    assert set(effects_in(text.text)) == (set(article.effects) if kind == "open" else set())


def test_a_malformed_request_gets_400(literature):
    request = Request("GET", "/pubmed/esearch.fcgi", {"term": "aging", "retmax": "many"})
    assert literature.handle(request, TODAY).status == 400
