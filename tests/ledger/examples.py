from dataclasses import replace
from datetime import UTC, datetime

from hypocast.ledger.calls import Call

NOON = datetime(2026, 11, 3, 12, tzinfo=UTC)

_CALL = Call(
    key="",
    role="judge",
    model="a",
    cohort="autumn",
    subject="task-1",
    kind="verdicts",
    attempt=1,
    api="openai-chat",
    status="answer",
    detail="",
    http_status=200,
    input_tokens=10,
    output_tokens=20,
    cost_usd=0.25,
    reserved_usd=2.0,
    model_id="a-1",
    simulated=False,
    sent_at=NOON,
    answered_at=NOON,
    request='{"model": "a-1"}',
    response="β-cells: 100% '?' %s",
)


def store(ledger, key, **changes):
    call = replace(_CALL, key=key, **changes)
    with ledger.transaction():
        ledger.calls.add(call)
    return call
