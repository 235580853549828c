"""What the ledger keeps of an exchange that brought a reply."""

from datetime import UTC, datetime

from hypocast.errors import VendorStopped
from hypocast.ledger.calls import Call
from hypocast.models.budget import cost_usd, most_usd
from hypocast.models.connection import Exchange
from hypocast.models.endpoints import Endpoint
from hypocast.models.formats.replies import Reply
from hypocast.models.reading import Reading, read_answer
from hypocast.models.replaying import Wanted
from hypocast.settings.models import ModelSettings
from hypocast.simulator.messages import SIMULATED_HEADER


def call_of(
    wanted: Wanted, entry: ModelSettings, endpoint: Endpoint, exchange: Exchange, reply: Reply
) -> Call:
    question, seed = wanted.question, exchange.headers.get(SIMULATED_HEADER)
    if entry.simulated and seed != str(wanted.order.simulator_seed):
        raise VendorStopped(
            f"{question.model}: {endpoint.label} is not a simulator with the study's seed, "
            f"{wanted.order.simulator_seed}. Start `hypocast simulate` with that seed, or remove "
            "`simulator.url`."
        )
    try:
        reading = read_answer(question, reply)
    except Exception as error:
        # The reply is paid for. The error is raised again when the stored call is read.
        reading = Reading("unreadable", f"reading it failed: {error!r}")
    cost = None
    if entry.price and reply.input_tokens is not None and reply.output_tokens is not None:
        cost = cost_usd(entry.price, reply.input_tokens, reply.output_tokens)
    # A prompt that was turned away at the door generated nothing.
    cap = wanted.order.max_tokens if exchange.status == 200 else 0
    return Call(
        key=wanted.key.key if seed is None else wanted.key.if_simulated,
        role=question.role,
        model=question.model,
        cohort=question.cohort,
        subject=question.subject,
        kind=question.schema.get("title", ""),
        attempt=wanted.attempt,
        api=entry.api,
        status=reading.status,
        detail=reading.detail,
        http_status=exchange.status,
        input_tokens=reply.input_tokens,
        output_tokens=reply.output_tokens,
        cost_usd=cost,
        reserved_usd=most_usd(entry.price, exchange.request, cap, endpoint.host),
        model_id=reply.model_id,
        simulated=seed is not None,
        sent_at=exchange.sent_at,
        answered_at=datetime.now(UTC),
        request=exchange.request,
        response=exchange.text,
    )
