"""The simulator's replies, as the vendors' own SDKs understand them."""

import asyncio
import json

import anthropic
import httpx2
import openai
import pytest

from hypocast.models import answer_schemas as schemas
from hypocast.models.formats.apis import read_reply
from hypocast.models.formats.schemas import with_bounds_in_words
from hypocast.settings.simulator import SimulatorSettings
from hypocast.simulator.messages import SIMULATED_HEADER, Request, Said
from hypocast.simulator.service import Simulator
from hypocast.simulator.transport import EMBEDDED_URL, simulated_transport
from hypocast.simulator.vendors.replies import model_response
from hypocast.simulator.vendors.requests import ModelRequest, read_request

SCHEMA = schemas.answer(
    "example",
    ideas=schemas.list_of(schemas.or_null(schemas.text(5)), at_least=9, at_most=9),
    minLength=schemas.BOOLEAN,
)
CHAT = [{"role": "user", "content": "Hello"}]


def client(kind, path):
    http = httpx2.AsyncClient(transport=simulated_transport(SimulatorSettings()))
    return kind(api_key="none", base_url=EMBEDDED_URL + path, http_client=http)


def test_openai_reads_a_response():
    asked = client(openai.AsyncOpenAI, "/v1").responses.create(
        model="m", input="Hello", text={"format": {"type": "json_schema", "schema": SCHEMA}}
    )
    response = asyncio.run(asked)
    assert (response.status, response.model, response.tools) == ("completed", "m", [])
    assert len(json.loads(response.output_text)["ideas"]) == 9


def test_openai_reads_a_completion():
    shape = {"type": "json_schema", "json_schema": {"name": "example", "schema": SCHEMA}}
    asked = client(openai.AsyncOpenAI, "/xai/v1").chat.completions.create(
        model="m", messages=CHAT, response_format=shape
    )
    assert len(json.loads(asyncio.run(asked).choices[0].message.content)["ideas"]) == 9


def test_anthropic_reads_the_same_message_streamed_or_not():
    shape = {"format": {"type": "json_schema", "schema": with_bounds_in_words(SCHEMA)}}
    sent = {"model": "m", "messages": CHAT, "max_tokens": 1000, "output_config": shape}

    async def both():
        messages = client(anthropic.AsyncAnthropic, "").messages
        async with messages.stream(**sent) as stream:
            return await messages.create(**sent), await stream.get_final_message()

    whole, streamed = asyncio.run(both())
    assert whole.content[-1].text == streamed.content[-1].text
    assert len(json.loads(whole.content[-1].text)["ideas"]) == 9
    assert (whole.usage, whole.stop_reason) == (streamed.usage, streamed.stop_reason)


def anthropic_request(schema):
    body = {"model": "m", "messages": CHAT, "max_tokens": 99}
    body["output_config"] = {"format": {"schema": schema}}
    return Request("POST", "/v1/messages", body=json.dumps(body).encode())


def test_anthropic_refuses_bounds_and_heeds_them_in_words():
    assert Simulator(SimulatorSettings()).handle(anthropic_request(SCHEMA)).status == 400
    in_words = anthropic_request(with_bounds_in_words(SCHEMA))
    assert read_request("anthropic", in_words).schema == SCHEMA


def wire(api, vendor, said, cap=None):
    request = ModelRequest(
        api=api, vendor=vendor, model_id="m", prompt="Hi", schema={}, cap=cap, streamed=False
    )
    return model_response(request, said, model_id="m", reply_id="1")


@pytest.mark.parametrize(("vendor", "shown"), [("xai", 2), ("google", 2), ("local", 102)])
def test_reasoning_is_counted_as_each_vendor_counts_it(vendor, shown):
    body = wire("openai-chat", vendor, Said("text", "12345678", 100)).body.decode()
    assert json.loads(body)["usage"]["completion_tokens"] == shown
    assert read_reply("openai-chat", 200, body).output_tokens == 102


def test_xai_refuses_with_403():
    assert wire("openai-chat", "xai", Said("refusal")).status == 403


@pytest.mark.parametrize("api", ["openai-responses", "anthropic", "openai-chat"])
@pytest.mark.parametrize(("length", "status"), [(40, "answer"), (400, "truncated")])
def test_no_reply_exceeds_its_cap(api, length, status):
    response = wire(api, "local", Said("text", "x" * length, 500), cap=20)
    reply = read_reply(api, 200, response.body.decode())
    assert (reply.status, reply.output_tokens) == (status, 20)


@pytest.mark.parametrize(
    ("sent", "status"),
    [
        (Request("GET", "/"), 404),
        (Request("POST", "/v1/responses", body=b"\xff"), 400),
        (Request("POST", "/v1/chat/completions", body=b"[]"), 400),
        (Request("POST", "/v1/chat/completions", body=b'{"model": "m"}'), 400),
    ],
)
def test_even_errors_are_marked_as_simulated(sent, status):
    response = Simulator(SimulatorSettings(seed=4)).handle(sent)
    assert (response.status, response.headers[SIMULATED_HEADER]) == (status, "4")
