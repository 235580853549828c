"""One tiny request to each model, to find what would stop a run before it starts."""

import asyncio
from collections.abc import Iterable, Mapping
from contextlib import aclosing
from dataclasses import dataclass
from uuid import uuid4

from hypocast.errors import HypocastError
from hypocast.ledger.calls import Call
from hypocast.ledger.ledger import Ledger
from hypocast.models import answer_schemas as schemas
from hypocast.models.caller import Caller
from hypocast.models.evidence import tool_evidence
from hypocast.models.questions import Answer, Question
from hypocast.settings.base import CallSettings
from hypocast.settings.models import ModelSettings
from hypocast.settings.study import Settings

# The prompt does not describe the answer, so only a service that applies the schema can pass.
_PROMPT = "What colour is grass?"
# It has the kinds of bounds that real questions have, since a vendor may reject them.
_COLOUR = schemas.one_of("green", "red", "blue") | schemas.text(at_least=3)
_SCHEMA = schemas.answer("doctor", colours=schemas.list_of(_COLOUR, at_least=1, at_most=1))
_TINY = CallSettings(effort="low", max_tokens=1024)
_TRIES = 2
_TIMEOUT_S = 120


@dataclass(frozen=True)
class Finding:
    subject: str
    ok: bool
    message: str


async def examine(
    settings: Settings, ledger: Ledger, secrets: Mapping[str, str], models: Iterable[str]
) -> list[Finding]:
    """One finding for each model. Its call is new, is stored, and counts toward the budget."""
    impatient = {
        name: entry.model_copy(update={"timeout_s": min(entry.timeout_s, _TIMEOUT_S)})
        for name, entry in settings.models.items()
    }
    once = settings.model_copy(update={"attempts": 1, "models": impatient})
    async with aclosing(Caller(once, ledger, secrets, tries=_TRIES)) as caller:
        return await asyncio.gather(
            *(_examine(caller, once, ledger, model) for model in dict.fromkeys(models))
        )


async def _examine(caller: Caller, settings: Settings, ledger: Ledger, model: str) -> Finding:
    question = Question(
        model=model,
        role="doctor",
        cohort="",
        subject=model,
        prompt=_PROMPT,
        schema=_SCHEMA,
        settings=_TINY,
        read=lambda _: None,
        stand_in=lambda: None,
        replicate=uuid4().hex,
    )
    try:
        answer = await caller.ask(question)
    except HypocastError as error:
        return Finding(model, False, str(error).removeprefix(f"{model}: "))
    call = ledger.calls.get(answer.call_key or "")
    if call is None:
        return Finding(model, True, "Retired, so not called. Its stored answers are replayed.")
    if fault := _fault(answer, call):
        return Finding(model, False, fault)
    return Finding(model, True, " ".join(_remarks(settings.models[model], answer, call)))


def _fault(answer: Answer[None], call: Call) -> str | None:
    if evidence := tool_evidence(call):
        return (
            f"A tool was used although none was offered: {evidence}. Turn off web search and "
            "tools in the account's or the server's settings."
        )
    if answer.status == "refusal":
        return f"It refused a harmless question ({answer.detail}). Check the account's filters."
    if answer.status == "truncated":
        return (
            f"It ran out of tokens on a one-word answer ({answer.detail}). Check that the service "
            "applies JSON schemas, and that `max_tokens` leaves room to reason."
        )
    if answer.status == "unreadable":
        advice = "Use a server and model with structured output."
        if call.api != "openai-chat":
            advice = "Local servers often apply it only with `api: openai-chat`."
        return f"It answers, but ignores the JSON schema ({answer.detail}). {advice}"
    return None


def _remarks(entry: ModelSettings, answer: Answer[None], call: Call) -> list[str]:
    name = f"as `{call.model_id}`" if call.model_id else "without naming its model"
    remarks = {
        f"Answers {name}, in the JSON schema, with no tool offered or used.": True,
        f"That is not the id asked for, `{entry.id}`.": call.model_id not in (None, entry.id),
        "The id is an alias that can move to another model: name a version.": "latest" in entry.id,
        "The JSON had to be recovered from other text.": answer.parsing == "recovered",
        "It reports no token counts, so its cost is unknown.": call.output_tokens is None,
        "It has no `price`.": entry.price is None,
        "The reply is simulated.": call.simulated,
    }
    return [remark for remark, applies in remarks.items() if applies]
