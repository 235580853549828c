"""A cohort's confirmed and refuted claims, and each predictor's forecasts of them."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from functools import partial

from checks.claims import CLAIM_CHECKS
from checks.dates import boundary_check, cutoff_check
from checks.requests import call_checks, leak_check
from checks.tables import table_check
from hypocast.claims import taken
from hypocast.claims.fates import Fate, latest, record_fates
from hypocast.claims.filling import Filling
from hypocast.claims.forecasts import FORECAST_PROMPT, BlindClaim, claim_secrets, forecast_claim
from hypocast.claims.library import Library, StandInLibrary, is_stand_in
from hypocast.claims.saved_texts import read_saved_texts, saved_files
from hypocast.claims.tables import (
    CLAIM_COINS,
    CLAIM_LOG,
    CLAIM_PREDICTIONS,
    CLAIMS,
    ClaimCoin,
    ClaimPrediction,
)
from hypocast.claims.writing import REVIEWER_PROMPT, WRITER_PROMPT, claim_reviewer, claim_writer
from hypocast.cohort.rounds import check_round_number, open_round
from hypocast.cohort.stand_ins import stand_in_papers
from hypocast.cohort.tables import COHORT_LOG
from hypocast.concurrency import finish_all
from hypocast.files.fingerprints import file_digest
from hypocast.forecasting.coins import toss
from hypocast.literature.papers import PUBMED_CANDIDATES
from hypocast.literature.preprints.checks import PREPRINT_CHECKS
from hypocast.pipeline.scopes import BY_COHORT, BY_PREDICTOR
from hypocast.pipeline.steps import Need, Step
from hypocast.pipeline.work import Made, Work
from hypocast.settings.claims import ClaimSettings
from hypocast.storage.partitions import Partition
from hypocast.study.cohorts import supplied_rows
from hypocast.study.roles import identity
from hypocast.study.study import Study


def _has_claims(study: Study, partition: Partition) -> bool:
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
    tossed = toss(study.records, cohort.name, dict.fromkeys(claim.claim_id for claim in claims))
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


def _is_asked(study: Study, partition: Partition) -> bool:
    """What was missing from an imported study stays a gap: a later answer would not be its own."""
    came_with_it = partition.model in study.cohort(partition.cohort).supplied_by("predictor")
    return not came_with_it and not _supplied(study, partition)


def _supplied(study: Study, partition: Partition) -> list[ClaimPrediction]:
    rows = supplied_rows(study.records, study.cohort(partition.cohort), CLAIM_PREDICTIONS)
    return [row for row in rows if row.predictor == partition.model]


def _has_forecasts(study: Study, partition: Partition) -> bool:
    return _has_claims(study, partition) and (
        _is_asked(study, partition) or bool(_supplied(study, partition))
    )


def _forecast_settings(study: Study, partition: Partition) -> dict[str, object]:
    if not _is_asked(study, partition):
        return {"cutoff": study.models(study.cohort(partition.cohort))[partition.model].cutoff}
    return {
        "model": identity(study, partition.model),
        "forecasts": study.settings.forecasts.model_dump(include={"effort", "max_tokens"}),
        "prompts": study.prompts.wording(FORECAST_PROMPT),
    }


async def _forecast(work: Work) -> Made:
    rows = _supplied(work.study, work.partition) or await finish_all(
        forecast_claim(work.asking, work.model, BlindClaim(c.claim_id, c.text, c.first_public))
        for c in work.read(CLAIMS)
    )
    counts = Counter[str](row.answer or row.status for row in rows)
    answers = f"{counts.pop('yes', 0)} yes, {counts.pop('no', 0)} no"
    rest = "".join(f", {count} {status}" for status, count in sorted(counts.items()))
    why = " Ineligible: the paper was public by the model's cutoff." if counts["ineligible"] else ""
    return Made({CLAIM_PREDICTIONS: rows}, f"{answers}{rest}.{why}")


def _forecasts_due(work: Work, made: Made) -> int:
    return len(_supplied(work.study, work.partition) or work.read(CLAIMS))


def _dates_asked(work: Work, made: Made) -> dict[str, date | None]:
    asked = {row.claim_id for row in made.rows(CLAIM_PREDICTIONS) if row.answer or row.call_key}
    return {c.claim_id: c.first_public for c in work.read(CLAIMS) if c.claim_id in asked}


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
            *call_checks(CLAIMS),
        ),
        pays=True,
        stand_in=partial(_make_claims, kind=StandInLibrary),
        enabled=_has_claims,
        follows=_earlier_claims,
    ),
    Step(
        outputs=(CLAIM_PREDICTIONS,),
        group="claims",
        scope=BY_PREDICTOR,
        needs=(Need(CLAIMS),),
        settings=_forecast_settings,
        build=_forecast,
        checks=(
            table_check(CLAIM_PREDICTIONS, rows=_forecasts_due),
            cutoff_check(CLAIM_PREDICTIONS, _dates_asked),
            leak_check(CLAIM_PREDICTIONS, lambda work: claim_secrets(work.read(CLAIMS))),
            *call_checks(CLAIM_PREDICTIONS),
        ),
        pays=True,
        enabled=_has_forecasts,
    ),
)
