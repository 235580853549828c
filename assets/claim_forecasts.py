"""Each predictor's forecasts of a cohort's claims."""

from collections import Counter
from datetime import date

from assets.claims import has_claims
from checks.dates import cutoff_check
from checks.requests import call_checks, leak_check
from checks.tables import table_check
from hypocast.claims.forecasts import FORECAST_PROMPT, BlindClaim, claim_secrets, forecast_claim
from hypocast.claims.tables import (
    CLAIM_PREDICTIONS,
    CLAIMS,
    ClaimPrediction,
)
from hypocast.concurrency import finish_all
from hypocast.pipeline.scopes import BY_PREDICTOR
from hypocast.pipeline.steps import Need, Step
from hypocast.pipeline.work import Made, Work
from hypocast.storage.partitions import Partition
from hypocast.study.cohorts import supplied_rows
from hypocast.study.roles import identity
from hypocast.study.study import Study


def _is_asked(study: Study, partition: Partition) -> bool:
    """What was missing from an imported study stays a gap: a later answer would not be its own."""
    came_with_it = partition.model in study.cohort(partition.cohort).supplied_by("predictor")
    return not came_with_it and not _supplied(study, partition)


def _supplied(study: Study, partition: Partition) -> list[ClaimPrediction]:
    rows = supplied_rows(study.records, study.cohort(partition.cohort), CLAIM_PREDICTIONS)
    return [row for row in rows if row.predictor == partition.model]


def _has_forecasts(study: Study, partition: Partition) -> bool:
    return has_claims(study, partition) and (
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


STEPS = (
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
