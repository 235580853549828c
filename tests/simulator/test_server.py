import asyncio

import httpx2
import pytest

from hypocast.errors import InputError
from hypocast.settings.simulator import SimulatorSettings
from hypocast.simulator.faults import Faults
from hypocast.simulator.messages import CALL_KEY_HEADER
from hypocast.simulator.server import running
from hypocast.simulator.transport import EMBEDDED_URL, simulated_transport

BODY = {"model": "m", "messages": [{"role": "user", "content": "Hello"}]}


@pytest.mark.parametrize(
    ("method", "path"),
    [
        ("POST", "/v1/chat/completions"),
        ("GET", "/crossref/works?query.bibliographic=a%20%26%20b&rows=2"),
        ("GET", "/biorxiv/details/biorxiv/10.1000/a%252Fb/na/json"),
    ],
)
def test_served_and_embedded_replies_are_the_same(method, path):
    settings = SimulatorSettings(seed=3)

    async def reply(root, transport):
        async with httpx2.AsyncClient(transport=transport, trust_env=False) as client:
            response = await client.request(method, root + path, json=BODY)
        return response.status_code, response.content

    with running(settings) as server:
        served = asyncio.run(reply(server.url, None))
    assert served == asyncio.run(reply(EMBEDDED_URL, simulated_transport(settings)))
    assert served[0] == 200


def test_requests_are_counted_and_those_beyond_capacity_refused():
    async def burst(url):
        async with httpx2.AsyncClient(base_url=url, trust_env=False) as client:
            await asyncio.gather(
                *(
                    client.post("/v1/chat/completions", json=BODY, headers={CALL_KEY_HEADER: key})
                    for key in "aaabb"
                )
            )

    with running(faults=Faults(latency_s=1, capacity=3)) as server:
        asyncio.run(burst(server.url))
    assert server.calls == {"a": 3, "b": 2}
    assert sorted(served.status for served in server.log) == [200, 200, 200, 429, 429]
    assert (server.peak_in_flight, server.in_flight) == (3, 0)


def test_a_port_in_use_is_a_clear_error():
    with running() as server:
        port = int(server.url.rpartition(":")[2])
        with pytest.raises(InputError, match=f"Port {port} cannot be used"), running(port=port):
            pass
