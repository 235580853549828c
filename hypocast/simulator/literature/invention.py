"""One article from the seed and its number, with the faults that the guards must catch."""

import random
from dataclasses import replace
from datetime import date, timedelta
from typing import Literal

from hypocast.digests import seeded
from hypocast.settings.literature import LiteratureSettings
from hypocast.simulator.biology import (
    SYSTEMS,
    Mechanism,
    System,
    random_mechanism,
    system,
    true_mechanism,
)
from hypocast.simulator.literature import prose
from hypocast.simulator.literature.articles import ALL_WAYS, Article, Kind, Preprint
from hypocast.simulator.literature.statements import Finding

SHARES: dict[Kind, float] = {
    "plain": 0.51,
    "early_preprint": 0.14,
    "late_preprint": 0.05,
    "unsure_match": 0.02,
    "preprint_indexed_later": 0.02,
    "retracted": 0.02,
    "retracted_later": 0.02,
    "short_abstract": 0.05,
    "review": 0.04,
    "unsuitable": 0.08,
    "leaky": 0.05,
}
JOURNAL_OF_TESTS = "Replication Reports"
"""Not among the default journals, so its papers reach follow-up and stay out of cohorts."""

_JOURNALS = LiteratureSettings().journals
_FULL_TEXTS: dict[Literal["open", "no_results", "restricted", "none"], float] = {
    "open": 0.82,
    "no_results": 0.04,
    "restricted": 0.05,
    "none": 0.09,
}
_SEQUEL_SHARE = 0.4
_OTHER_MECHANISMS_TESTED = 2


def system_of(seed: int, number: int) -> System:
    """No two numbers have the same system, so no two papers answer the same question."""
    lap, place = divmod(number, SYSTEMS)
    found = system(place + seed * 7919)
    return replace(found, condition=f"{found.condition} in colony {lap + 1}") if lap else found


def research_article(seed: int, number: int, pmid: str, day: date) -> Article:
    rng = seeded(seed, "article", number)
    kind = rng.choices(list(SHARES), list(SHARES.values()))[0]
    subject = system_of(seed, number)
    truth = true_mechanism(seed, subject.question)
    title, abstract = _text(rng, kind, subject, truth)
    retracted_after = {"retracted": 0, "retracted_later": rng.randint(30, 180)}.get(kind)
    return Article(
        pmid=pmid,
        kind=kind,
        title=title,
        abstract=abstract,
        authors=prose.authors(rng),
        stands_in_for=rng.choice(_JOURNALS),
        published=day - timedelta(rng.choice((0, 0, 0, 1, 2))),
        entered=day,
        indexed=day,
        publication_types=("Journal Article", *["Review"] * (kind == "review")),
        preprint=_preprint(rng, kind, day, subject, truth),
        retracted_on=None if retracted_after is None else day + timedelta(retracted_after),
        full_text=rng.choices(list(_FULL_TEXTS), list(_FULL_TEXTS.values()))[0],
        effects=prose.effects(rng, subject, truth),
    )


def testing_article(seed: int, number: int, pmid: str, day: date, revisited: int) -> Article:
    """Tests mechanisms in the system of research article `revisited`, at times the true one."""
    rng = seeded(seed, "test", number)
    subject = system_of(seed, revisited)
    truth = true_mechanism(seed, subject.question)
    tested = [truth if rng.random() < _SEQUEL_SHARE else random_mechanism(rng)]
    tested += [random_mechanism(rng) for _ in range(_OTHER_MECHANISMS_TESTED)]
    findings = [
        Finding(
            each, subject.cells, subject.organism, rng.random() < (0.85 if each == truth else 0.3)
        )
        for each in tested
    ]
    title, abstract = prose.report_of_tests(rng, subject, findings)
    return Article(
        pmid=pmid,
        kind="test",
        title=title,
        abstract=abstract,
        authors=prose.authors(rng),
        stands_in_for=JOURNAL_OF_TESTS,
        published=day,
        entered=day,
        indexed=day,
        preprint=Preprint(posted=day - timedelta(rng.randint(20, 300)))
        if rng.random() < 0.1
        else None,
        retracted_on=day + timedelta(rng.randint(30, 180)) if rng.random() < 0.02 else None,
    )


def _text(rng: random.Random, kind: Kind, subject: System, truth: Mechanism) -> tuple[str, str]:
    if kind == "unsuitable":
        return prose.atlas(rng, subject)
    if kind == "review":
        return prose.review(rng, subject)
    title = prose.title(rng, subject, truth)
    if kind == "short_abstract":
        return title, f"{subject.open_problem} {truth.finding}"
    parts = (
        prose.background(rng, subject),
        *[prose.leak(truth)] * (kind == "leaky"),
        subject.open_problem,
        prose.results(rng, subject, truth),
    )
    return title, " ".join(parts)


def _preprint(
    rng: random.Random, kind: Kind, day: date, subject: System, truth: Mechanism
) -> Preprint | None:
    # Early enough to precede the boundary of any cohort that a study is likely to declare.
    early = day - timedelta(rng.randint(270, 540))
    match kind:
        case "early_preprint":
            return Preprint(
                posted=early,
                ways=rng.choice([ALL_WAYS, *((way,) for way in ALL_WAYS)]),
                title=prose.working_title(subject) if rng.random() < 0.5 else None,
                revised=(day - timedelta(rng.randint(5, 20)),) if rng.random() < 0.4 else (),
                server=rng.choice(("biorxiv", "biorxiv", "medrxiv", "research_square")),
            )
        case "late_preprint":
            return Preprint(posted=day - timedelta(rng.randint(5, 20)))
        case "preprint_indexed_later":
            return Preprint(posted=early, indexed=day + timedelta(rng.randint(30, 180)))
        case "unsure_match":
            title, abstract = prose.neighbouring_work(subject, truth)
            ways = ALL_WAYS[3:]
            return Preprint(
                posted=early, ways=ways, title=title, abstract=abstract, same_work=False
            )
    return None
