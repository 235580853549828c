"""The claims set, its log and coins, and the forecasts made about it."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Annotated, Literal

from hypocast.leakage.secrets import Secret
from hypocast.results.rows import Answer, ForecastStatus
from hypocast.storage.schema import Parent, Table

Label = Literal["confirmed", "refuted"]


@dataclass(frozen=True, kw_only=True)
class Claim:
    """A claim about an intervention's effect. A predictor sees only its `text`."""

    claim_id: Annotated[str, "Made from the content: a reworded claim is a new one."]
    paper_id: Annotated[str, "Its paper."]
    label: Annotated[Label, "What the measurement showed. Model-labelled."]
    text: Annotated[str, "The claim."] = ""
    result: Annotated[str, "The measured result."] = ""
    quotation: Annotated[str, "The paper's own words."] = ""
    place: Annotated[str, "The section or figure quoted."] = ""
    first_public: Annotated[date | None, "The paper's first public day, preprints included."] = None
    favourable: Annotated[
        Answer | None, "Whether the claimed effect is the favourable one; empty if it has no sign."
    ] = None
    title: Annotated[str, "The paper's title."] = ""
    pmid: Annotated[str | None, "The paper's PMID."] = None
    doi: Annotated[str | None, "The paper's DOI."] = None
    writer_call: Annotated[str | None, "The key in `calls` of the claim writer's reply."] = None
    reviewer_call: Annotated[str | None, "The key in `calls` of the claim reviewer's reply."] = None
    imported: Annotated[bool, "Whether the row came from a results folder."] = False

    @property
    def secret(self) -> Secret:
        results = tuple(filter(None, (self.result, self.quotation)))
        return Secret(results=results, title=self.title, pmid=self.pmid, doi=self.doi)


@dataclass(frozen=True, kw_only=True)
class ClaimLogEntry:
    """The fate of one paper that was tried for the claims set."""

    paper_id: Annotated[str, "The paper."]
    status: Annotated[Literal["admitted", "excluded"], "Whether it gave two claims."]
    reason: Annotated[str, "Why, as a short code."]
    detail: Annotated[str, "Why, in words."] = ""
    cut: Annotated[tuple[str, ...], "The places left out so that the text would fit."] = ()
    provisional: Annotated[bool, "Whether its preprint check is too fresh to be final."] = False


@dataclass(frozen=True, kw_only=True)
class ClaimCoin:
    """The coin that one claim's forecasts are compared with."""

    claim_id: Annotated[str, "The claim."]
    answer: Annotated[Answer, "The coin."]
    drawn_at: Annotated[datetime | None, "When it was drawn, which is before any forecast."] = None
    imported: Annotated[bool, "Whether the row came from a results folder."] = False


@dataclass(frozen=True, kw_only=True)
class ClaimPrediction:
    """One predictor's forecast for one claim."""

    claim_id: Annotated[str, "The claim."]
    predictor: Annotated[str, "Who was asked."]
    answer: Annotated[Answer | None, "The forecast. Empty is never a no."] = None
    status: Annotated[
        ForecastStatus,
        "`gap`: no usable reply. `ineligible`: the paper is not after the predictor's cutoff.",
    ]
    detail: Annotated[str, "The cause of a gap."] = ""
    call_key: Annotated[str | None, "The key in `calls` of the reply."] = None
    answered_at: Annotated[datetime | None, "When the reply came."] = None
    imported: Annotated[bool, "Whether the row came from a results folder."] = False


_OF_CLAIM = (Parent("claim_id", "claims"),)
CLAIMS = Table("claims", Claim, key=("claim_id",))
CLAIM_LOG = Table("claim_log", ClaimLogEntry, key=("paper_id",))
CLAIM_COINS = Table("claim_coins", ClaimCoin, key=("claim_id",), parents=_OF_CLAIM)
CLAIM_PREDICTIONS = Table(
    "claim_predictions", ClaimPrediction, key=("claim_id", "predictor"), parents=_OF_CLAIM
)
