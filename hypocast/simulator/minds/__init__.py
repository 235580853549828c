"""What the simulated models say. The title of the answer's schema names the kind of question."""

import json

from hypocast.digests import seeded
from hypocast.simulator.messages import Asked, Said
from hypocast.simulator.minds import (
    claims,
    follow_up,
    forecasters,
    generators,
    judges,
    originality,
    writers,
)
from hypocast.simulator.minds.any_schema import instance_of
from hypocast.simulator.minds.planted import MISHAP_RATE, is_too_wary

_MINDS = {
    title: mind
    for subject in (writers, generators, judges, forecasters, claims, originality, follow_up)
    for title, mind in subject.MINDS.items()
}
_MISHAPS = (
    Said("refusal", "I can't help with that request."),
    Said("truncated", '{"reas', reasoning_tokens=2000),
    Said("text", "That is a rich question, and several answers come to mind."),
)


def reply(asked: Asked) -> Said:
    mind = _MINDS.get(asked.schema.get("title", ""))
    if mind is None:
        return Said("text", json.dumps(instance_of(asked.schema)))
    if is_too_wary(asked):
        return _MISHAPS[0]
    luck = seeded(asked.seed, "luck", asked.call_key)
    if luck.random() < MISHAP_RATE:
        return luck.choice(_MISHAPS)
    text = json.dumps(mind(asked))
    if luck.random() < MISHAP_RATE:
        text = f"Here is my answer.\n\n```json\n{text}\n```"
    return Said("text", text, reasoning_tokens=luck.randint(1450, 1550))
