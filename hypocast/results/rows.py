"""The files of a results folder. A column with a default may be left out."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Annotated, Literal

from hypocast.storage.schema import Range, Table

Answer = Literal["yes", "no"]
SetStatus = Literal["complete", "short", "refused", "truncated", "unreadable", "retired"]
ForecastStatus = Literal["answered", "gap", "not_asked", "ineligible"]

_SCORE = Range(0, 5)
_RATING = Range(1, 10)


@dataclass(frozen=True, kw_only=True, slots=True)
class ModelRow:
    """One version of one model, in any role."""

    model: Annotated[str, "The name that the other files use."]
    vendor: Annotated[str, "Who made the model."]
    id: Annotated[str | None, "The id sent to the service."] = None
    cutoff: Annotated[date | None, "The end of the training data."] = None
    repeats: Annotated[str | None, "The model of which this is an independent repeat."] = None
    simulated: Annotated[bool, "Whether the model is simulated."] = False


@dataclass(frozen=True, kw_only=True, slots=True)
class TaskRow:
    """One task, with its answer key."""

    task_id: Annotated[str, "The task."]
    hint: Annotated[int | None, "How much the task hints at its answer.", Range(0, 2)] = None
    background: Annotated[str, "What generators and predictors were told."] = ""
    question: Annotated[str, "What generators were asked."] = ""
    reference: Annotated[str, "The paper's experimental result."] = ""
    key_elements: Annotated[tuple[str, ...], "The parts of the reference."] = ()
    first_public: Annotated[date | None, "The day the paper first became public."] = None
    paper_id: Annotated[str | None, "The source paper's PMID, else its DOI."] = None
    doi: Annotated[str | None, "The source paper's DOI."] = None
    title: Annotated[str, "The source paper's title."] = ""
    authors: Annotated[tuple[str, ...], "Its authors, whose later papers follow-up flags."] = ()


@dataclass(frozen=True, kw_only=True, slots=True)
class HypothesisRow:
    """One hypothesis."""

    hypothesis_id: Annotated[str, "The hypothesis."]
    task_id: Annotated[str, "Its task."]
    generator: Annotated[str, "The model that proposed it."]
    method: Annotated[str, "The generation scheme."]
    position: Annotated[int | None, "Its place in the set, from 1.", Range(1)] = None
    text: Annotated[str, "The hypothesis as written."] = ""


@dataclass(frozen=True, kw_only=True, slots=True)
class SetRow:
    """One task put to one generator by one method, whatever came of it."""

    task_id: Annotated[str, "The task."]
    generator: Annotated[str, "The model asked."]
    method: Annotated[str, "The generation scheme."]
    status: Annotated[SetStatus, "How it ended; `retired` means that it could not be asked."]
    interrupted: Annotated[bool, "Whether any stage was refused or cut off."] = False
    generated_tokens: Annotated[int | None, "Answer plus hidden reasoning.", Range(0)] = None


@dataclass(frozen=True, kw_only=True, slots=True)
class VerdictRow:
    """One judge's score for one hypothesis."""

    hypothesis_id: Annotated[str, "The hypothesis."]
    judge: Annotated[str, "The model that scored it."]
    score: Annotated[int | None, "0 to 5; empty when the judge gave none.", _SCORE]
    answered_at: Annotated[datetime | None, "When the judge answered."] = None


@dataclass(frozen=True, kw_only=True, slots=True)
class PredictionRow:
    """One predictor's forecast for one hypothesis."""

    hypothesis_id: Annotated[str, "The hypothesis."]
    predictor: Annotated[str, "The model asked."]
    prompt: Annotated[Literal["short", "detailed"], "The prompt."] = "short"
    answer: Annotated[Answer | None, "Empty when there is none, which is never a no."]
    probability: Annotated[float | None, "The stated chance of confirmation.", Range(0, 1)] = None
    status: Annotated[
        ForecastStatus | None,
        "Why an answer is empty: a technical `gap` (the default), `not_asked` because the gate "
        "removed the whole set, or `ineligible` because of the predictor's cutoff.",
    ] = None
    parsing: Annotated[
        Literal["exact", "recovered"] | None, "Whether the JSON had to be cut out of other text."
    ] = None
    answered_at: Annotated[datetime | None, "When the predictor answered."] = None


@dataclass(frozen=True, kw_only=True, slots=True)
class CoinRow:
    """One fair coin, drawn once."""

    item_id: Annotated[str, "A hypothesis or a claim."]
    answer: Annotated[Answer, "The coin."]
    drawn_at: Annotated[datetime | None, "When it was drawn."] = None


@dataclass(frozen=True, kw_only=True, slots=True)
class ClaimRow:
    """One claim that a paper's measurement confirms or contradicts."""

    claim_id: Annotated[str, "The claim."]
    paper_id: Annotated[str, "Its paper."]
    label: Annotated[Literal["confirmed", "refuted"], "What the measurement showed."]
    text: Annotated[str, "The claim as predictors saw it."] = ""
    result: Annotated[str, "The measured result."] = ""
    quotation: Annotated[str, "The paper's own words."] = ""
    place: Annotated[str, "The figure or paragraph quoted."] = ""
    first_public: Annotated[date | None, "The day the paper first became public."] = None
    favourable: Annotated[
        Answer | None, "Whether the claimed effect is the favourable one; empty if it has no sign."
    ] = None


@dataclass(frozen=True, kw_only=True, slots=True)
class ClaimPredictionRow:
    """One predictor's forecast for one claim."""

    claim_id: Annotated[str, "The claim."]
    predictor: Annotated[str, "The model asked."]
    answer: Annotated[Answer | None, "Empty when there is none, which is never a no."]
    answered_at: Annotated[datetime | None, "When the predictor answered."] = None


@dataclass(frozen=True, kw_only=True, slots=True)
class IdeaRow:
    """One research idea about a keyword."""

    idea_id: Annotated[str, "The idea."]
    keyword: Annotated[str, "The keyword it answers."]
    generator: Annotated[str, "The model that proposed it."]
    method: Annotated[str, "The generation scheme."]
    text: Annotated[str, "The idea as written."] = ""


@dataclass(frozen=True, kw_only=True, slots=True)
class IdeaRatingRow:
    """One judge's ratings of one idea."""

    idea_id: Annotated[str, "The idea."]
    judge: Annotated[str, "The model that rated it."]
    originality: Annotated[float | None, "1 to 10.", _RATING]
    feasibility: Annotated[float | None, "1 to 10.", _RATING] = None
    clarity: Annotated[float | None, "1 to 10.", _RATING] = None
    difference: Annotated[
        float | None, "How the keyword's two ideas differ: 1 the same, 10 wholly.", _RATING
    ] = None


@dataclass(frozen=True, kw_only=True, slots=True)
class HypothesisRatingRow:
    """One judge's ratings of one hypothesis, made without the reference."""

    hypothesis_id: Annotated[str, "The hypothesis."]
    judge: Annotated[str, "The model that rated it."]
    originality: Annotated[float | None, "1 to 10.", _RATING]
    feasibility: Annotated[float | None, "1 to 10.", _RATING] = None
    clarity: Annotated[float | None, "1 to 10.", _RATING] = None


@dataclass(frozen=True, kw_only=True, slots=True)
class AuditRow:
    """One hypothesis drawn for a person to score."""

    hypothesis_id: Annotated[str, "The hypothesis."]
    stratum: Annotated[str, "The group it was drawn from."]
    weight: Annotated[float, "The stratum's size over the number drawn from it.", Range(0)]
    score: Annotated[int | None, "The person's score, 0 to 5; empty until given.", _SCORE]


MODELS = Table("models", ModelRow, key=("model",))
TASKS = Table("tasks", TaskRow, key=("task_id",))
HYPOTHESES = Table("hypotheses", HypothesisRow, key=("hypothesis_id",))
SETS = Table("sets", SetRow, key=("task_id", "generator", "method"))
VERDICTS = Table("verdicts", VerdictRow, key=("hypothesis_id", "judge"))
PREDICTIONS = Table("predictions", PredictionRow, key=("hypothesis_id", "predictor", "prompt"))
CLAIMS = Table("claims", ClaimRow, key=("claim_id",))
CLAIM_PREDICTIONS = Table("claim_predictions", ClaimPredictionRow, key=("claim_id", "predictor"))
RANDOM_CONTROL = Table("random_control", CoinRow, key=("item_id",))
IDEAS = Table("ideas", IdeaRow, key=("idea_id",))
IDEA_RATINGS = Table("idea_ratings", IdeaRatingRow, key=("idea_id", "judge"))
HYPOTHESIS_RATINGS = Table(
    "hypothesis_ratings", HypothesisRatingRow, key=("hypothesis_id", "judge")
)
AUDIT = Table("audit", AuditRow, key=("hypothesis_id",))
