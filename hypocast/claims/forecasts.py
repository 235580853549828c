"""A predictor's forecast for one claim, asked alone."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from hypocast.claims.tables import Claim, ClaimPrediction
from hypocast.forecasting.predictions import YES_OR_NO
from hypocast.leakage.secrets import BlindQuestion, Secret
from hypocast.models import answer_schemas as schemas
from hypocast.models.asking import Asking
from hypocast.results.rows import Answer

FORECAST_PROMPT = "forecast_claim.md"

_FORECAST = schemas.answer("claim_forecast", answer=YES_OR_NO)


@dataclass(frozen=True)
class BlindClaim:
    """All that forecasting may know of a claim. There is no place in it for the label."""

    claim_id: str
    text: str
    first_public: date | None
    """Unknown only for an imported claim."""


def claim_secrets(claims: Sequence[Claim]) -> dict[str, Secret]:
    """For each claim: its paper's identity and results, and the paper's other claim."""
    by_paper: dict[str, list[Claim]] = defaultdict(list)
    for claim in claims:
        by_paper[claim.paper_id].append(claim)
    secrets = {}
    for claim in claims:
        others = (each for each in by_paper[claim.paper_id] if each is not claim)
        more = (text for each in others for text in (each.text, *each.secret.results) if text)
        secrets[claim.claim_id] = replace(claim.secret, results=(*claim.secret.results, *more))
    return secrets


async def forecast_claim(asking: Asking, predictor: str, claim: BlindClaim) -> ClaimPrediction:
    gap = ClaimPrediction(claim_id=claim.claim_id, predictor=predictor, status="gap")
    cutoff = asking.settings.models[predictor].cutoff
    if claim.first_public and (cutoff is None or claim.first_public <= cutoff):
        return replace(gap, status="ineligible")
    if not claim.text:
        return replace(gap, detail="The claim was imported without its text.")
    answer = await asking.asker.ask(
        BlindQuestion[Answer](
            model=predictor,
            role="predictor",
            cohort=asking.cohort,
            subject=claim.claim_id,
            prompt=asking.prompts.render(FORECAST_PROMPT, claim=claim.text),
            proposed=(claim.text,),
            schema=_FORECAST,
            settings=asking.settings.forecasts,
            read=lambda reply: reply["answer"],
            stand_in=lambda: "yes",
        )
    )
    asked = replace(gap, call_key=answer.call_key, answered_at=answer.answered_at)
    if answer.value is None:
        return replace(asked, detail=f"{answer.status}: {answer.detail}".rstrip(": "))
    return replace(asked, status="answered", answer=answer.value)
