"""A cohort's confirmed and refuted claims, with their log and their coins."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from checks.claims import CLAIM_CHECKS
from checks.dates import boundary_check
from checks.requests import call_checks
from checks.tables import table_check
from hypocast.claims import taken
from hypocast.claims.fates import Fate, latest, record_fates
from hypocast.claims.filling import Filling
from hypocast.claims.library import Library, StandInLibrary, is_stand_in
from hypocast.claims.saved_texts import read_saved_texts, saved_files
from hypocast.claims.tables import (
    CLAIM_COINS,
    CLAIM_LOG,
    CLAIMS,
    ClaimCoin,
)
from hypocast.claims.writing import REVIEWER_PROMPT, WRITER_PROMPT, claim_reviewer, claim_writer
from hypocast.cohort.rounds import check_round_number, open_round
from hypocast.cohort.stand_ins import stand_in_papers
from hypocast.cohort.tables import COHORT_LOG
from hypocast.files.fingerprints import file_digest
from hypocast.forecasting.coins import toss
from hypocast.literature.papers import PUBMED_CANDIDATES
from hypocast.literature.preprints.checks import PREPRINT_CHECKS
from hypocast.pipeline.scopes import BY_COHORT
from hypocast.pipeline.steps import Need, Step
from hypocast.pipeline.work import Made, Work
from hypocast.settings.claims import ClaimSettings
from hypocast.storage.partitions import Partition
from hypocast.study.cohorts import supplied_rows
from hypocast.study.roles import identity
from hypocast.study.study import Study


def has_claims(study: Study, partition: Partition) -> bool:
    cohort = study.cohort(partition.cohort)
    if cohort.is_supplied:
        return bool(supplied_rows(study.records, cohort, CLAIMS))
    return study.settings.claims is not None


def _claim_settings(study: Study, partition: Partition) -> dict[str, object]:
    cohort, settings = study.cohort(partition.cohort), study.settings
    if cohort.is_supplied:
        return {"origin": cohort.origin}
    files = saved_files(study.folder.root, cohort.settings.full_texts)
    return {
        "claims": settings.claims,
        "cohort": cohort.settings.model_dump(include={"window", "boundary", "exclude", "overrule"}),
        "full_texts": [file_digest(file) for file in files],
        "literature": settings.literature.model_dump(
            include={"min_abstract_chars", "preprint_sources", "provisional_days"}
        ),
        "retrieval round": check_round_number(study.records, cohort.name),
        "simulator": study.simulated_literature,
        "papers of tasks": taken.contested(study, cohort),
        "claim writer": identity(study, claim_writer(settings.roles)),
        "claim reviewer": identity(study, claim_reviewer(settings.roles)),
        "prompts": study.prompts.wording(WRITER_PROMPT, REVIEWER_PROMPT),
    }


async def _fill(work: Work, settings: ClaimSettings, kind: type[Library]) -> list[Fate]:
    study, cohort, literature = work.study, work.cohort, work.settings.literature
    candidates, log = work.read(PUBMED_CANDIDATES), work.read(COHORT_LOG)
    if candidates and all(map(is_stand_in, candidates)):
        # `plan` has made up only as many candidates as the tasks need.
        kind = StandInLibrary
        sized = cohort.settings.model_copy(update={"tasks": settings.papers})
        candidates = candidates + stand_in_papers(f"{cohort.name}-claims", sized, literature)
    saved = read_saved_texts(saved_files(study.folder.root, cohort.settings.full_texts), candidates)
    number = check_round_number(study.records, cohort.name)
    retrieval = open_round(study.records, cohort.name, number, study.today)
    async with work.literature(retrieval.name, retrieval.day) as services:
        library = kind(
            services,
            cohort.settings,
            literature,
            candidates=candidates,
            saved=saved,
            checks=work.read(PREPRINT_CHECKS),
            today=retrieval.day,
        )
        return await Filling(
            asking=work.asking,
            settings=settings,
            library=library,
            boundary=cohort.settings.boundary,
            earlier=latest(study, cohort.name),
            barred=taken.barred(study, cohort, log),
            passed_over=taken.passed_over(study, cohort, log),
            quarantined=study.withdrawn_calls(),
        ).fates()


async def _make_claims(work: Work, kind: type[Library] = Library) -> Made:
    study, cohort, settings = work.study, work.cohort, work.settings.claims
    if cohort.is_supplied or settings is None:
        # A coin drawn now for an imported claim would come after its forecasts.
        given = supplied_rows(study.records, cohort, CLAIMS)
        given_coins = supplied_rows(study.records, cohort, CLAIM_COINS)
        return Made({CLAIMS: given, CLAIM_COINS: given_coins}, f"{len(given)} imported claims.")
    fates = await _fill(work, settings, kind)
    claims = [claim for fate in fates for claim in fate.claims]
    work.calls.update(key for c in claims for key in (c.writer_call, c.reviewer_call) if key)
    tossed = toss(study.records, (claim.claim_id for claim in claims))
    coins = [
        ClaimCoin(claim_id=claim_id, answer=each.answer, drawn_at=each.drawn_at)
        for claim_id, each in tossed.items()
    ]
    return Made(
        {CLAIMS: claims, CLAIM_LOG: [fate.entry for fate in fates], CLAIM_COINS: coins},
        _summary(fates, settings.papers),
        on_publish=lambda: record_fates(study, cohort.name, fates),
    )


def _summary(fates: Sequence[Fate], wanted: int) -> str:
    if not fates:
        return "No claims: the cohort has no papers to read. List saved articles in `full_texts`."
    admitted = [fate.entry for fate in fates if fate.claims]
    note = f"{2 * len(admitted)} model-labelled claims from {len(admitted)} papers"
    if cut := sum(bool(entry.cut) for entry in admitted):
        note += f", {cut} of them cut to fit"
    if len(admitted) >= wanted:
        return f"{note}."
    reasons = Counter(fate.entry.reason for fate in fates if not fate.claims)
    counts = ", ".join(f"{count} {reason}" for reason, count in reasons.most_common())
    return f"Only {note}; {wanted} papers are wanted. Left out: {counts or 'none'}."


def _coins_due(work: Work, made: Made) -> int:
    if work.cohort.is_supplied:
        return len(supplied_rows(work.study.records, work.cohort, CLAIM_COINS))
    return len(made.rows(CLAIMS))


def _earlier_claims(study: Study, partition: Partition) -> list[tuple[str, Partition]]:
    names = list(study.cohorts)
    return [("claims", Partition(name)) for name in names[: names.index(partition.cohort)]]


STEPS = (
    Step(
        outputs=(CLAIMS, CLAIM_LOG, CLAIM_COINS),
        group="claims",
        scope=BY_COHORT,
        needs=(Need(PUBMED_CANDIDATES), Need(PREPRINT_CHECKS), Need(COHORT_LOG)),
        settings=_claim_settings,
        build=_make_claims,
        checks=(
            table_check(CLAIMS),
            table_check(CLAIM_LOG),
            table_check(CLAIM_COINS, rows=_coins_due),
            boundary_check(
                CLAIMS, lambda work, made: {c.claim_id: c.first_public for c in made.rows(CLAIMS)}
            ),
            *CLAIM_CHECKS,
            *call_checks(CLAIMS, grows=True),
        ),
        pays=True,
        stand_in=partial(_make_claims, kind=StandInLibrary),
        enabled=has_claims,
        follows=_earlier_claims,
    ),
)
