"""A predictor's forecasts for one set. An answer counts only if it covers the whole set."""

import json
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any

from hypocast.cohort.tables import Task
from hypocast.generation.tables import OF_HYPOTHESIS, ShownSet
from hypocast.leakage.secrets import BlindQuestion
from hypocast.models import answer_schemas as schemas
from hypocast.models.asking import Asking
from hypocast.models.questions import Parsing
from hypocast.results.rows import Answer, ForecastStatus
from hypocast.settings.protocol import ForecastPrompt, ForecastSettings
from hypocast.storage.schema import Range, Table

YES_OR_NO = schemas.one_of("yes", "no")

_REASONING = ("reasons", "assumptions", "contradictions", "intervention", "readout", "controls")
_FORMS: dict[ForecastPrompt, schemas.Schema] = {
    "short": YES_OR_NO,
    "detailed": schemas.record(
        **dict.fromkeys(_REASONING, schemas.text()),
        probability=schemas.or_null({"type": "number", "minimum": 0, "maximum": 1}),
        recommend=YES_OR_NO,
    ),
}


@dataclass(frozen=True, kw_only=True)
class Prediction:
    """One predictor's forecast for one hypothesis."""

    hypothesis_id: Annotated[str, "The hypothesis."]
    predictor: Annotated[str, "Who was asked."]
    prompt: Annotated[ForecastPrompt, "Which prompt."]
    answer: Annotated[Answer | None, "The forecast or recommendation. Empty is never a no."] = None
    probability: Annotated[
        float | None, "For `detailed`; empty for 'not enough data'.", Range(0, 1)
    ] = None
    status: Annotated[
        ForecastStatus,
        "`gap`: no usable reply. `not_asked`: the gate passed none of the set. `ineligible`: the "
        "task is not after the predictor's cutoff.",
    ]
    detail: Annotated[str, "The reasoning of `detailed` as JSON, or the cause of a gap."] = ""
    parsing: Annotated[Parsing | None, "Whether the JSON had to be cut out of other text."] = None
    call_key: Annotated[str | None, "The key in `calls` of the reply."] = None
    answered_at: Annotated[datetime | None, "When the reply came."] = None
    imported: Annotated[bool, "Whether the row came from a results folder."] = False


PREDICTIONS = Table(
    "predictions", Prediction, key=("hypothesis_id", "predictor", "prompt"), parents=OF_HYPOTHESIS
)


def template(prompt: ForecastPrompt) -> str:
    return f"forecast_{prompt}.md"


def prompts_for(
    settings: ForecastSettings, predictor: str, generator: str, method: str
) -> set[ForecastPrompt]:
    """What `forecasts.ask` has this predictor answer about this generator and method."""
    return {
        request.prompt
        for request in settings.ask
        if (request.predictors is None or predictor in request.predictors)
        and (request.methods is None or method in request.methods)
        and generator
        in ((predictor,) if request.generators == "own" else request.generators or (generator,))
    }


async def forecast_set(
    asking: Asking, predictor: str, prompt: ForecastPrompt, task: Task, shown: ShownSet
) -> list[Prediction]:
    if not task.is_after(asking.settings.models[predictor].cutoff):
        return _unanswered(predictor, prompt, shown, "ineligible")
    answer = await asking.asker.ask(
        BlindQuestion[dict[str, Any]](
            model=predictor,
            role="predictor",
            cohort=asking.cohort,
            subject=task.task_id,
            prompt=asking.prompts.render(
                template(prompt),
                background=task.background,
                question=task.question,
                hypotheses=shown.texts,
            ),
            proposed=tuple(shown.texts.values()),
            schema=schemas.answer(
                f"forecast_{prompt}", **dict.fromkeys(shown.texts, _FORMS[prompt])
            ),
            settings=asking.settings.forecasts,
            read=lambda reply: {label: _fields(entry) for label, entry in reply.items()},
            stand_in=lambda: {label: {"answer": "yes"} for label in shown.by_label},
        )
    )
    gap = {"detail": f"{answer.status}: {answer.detail}".rstrip(": ")}
    return [
        Prediction(
            hypothesis_id=hypothesis.hypothesis_id,
            predictor=predictor,
            prompt=prompt,
            status="answered" if answer.value else "gap",
            parsing=answer.parsing,
            call_key=answer.call_key,
            answered_at=answer.answered_at,
            **(answer.value[label] if answer.value else gap),
        )
        for label, hypothesis in shown.by_label.items()
    ]


async def forecast_behind_gate(
    asking: Asking, predictor: str, gate: str | None, task: Task, shown: ShownSet
) -> list[Prediction]:
    """Asks only about a set with a survivor. The ledger makes the gate's call once for everyone."""
    if gate and gate != predictor:
        passed = await forecast_set(asking, gate, "short", task, shown)
        if not any(forecast.answer == "yes" for forecast in passed):
            return _unanswered(predictor, "short", shown, "not_asked")
    return await forecast_set(asking, predictor, "short", task, shown)


def _fields(entry: str | dict[str, Any]) -> dict[str, Any]:
    if isinstance(entry, str):
        return {"answer": entry}
    reasoning = json.dumps({name: entry[name] for name in _REASONING}, ensure_ascii=False)
    probability = None if entry["probability"] is None else float(entry["probability"])
    return {"answer": entry["recommend"], "probability": probability, "detail": reasoning}


def _unanswered(
    predictor: str, prompt: ForecastPrompt, shown: ShownSet, status: ForecastStatus
) -> list[Prediction]:
    return [
        Prediction(
            hypothesis_id=each.hypothesis_id, predictor=predictor, prompt=prompt, status=status
        )
        for each in shown.by_label.values()
    ]
