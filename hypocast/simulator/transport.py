"""The simulator as an HTTP transport inside the process: real clients, and no socket."""

import httpx2

from hypocast.settings.simulator import SimulatorSettings
from hypocast.simulator.messages import EMBEDDED_URL, Request
from hypocast.simulator.service import Simulator

__all__ = ["EMBEDDED_URL", "simulated_transport"]


def simulated_transport(settings: SimulatorSettings) -> httpx2.AsyncBaseTransport:
    simulator = Simulator(settings)

    def answer(request: httpx2.Request) -> httpx2.Response:
        url, headers = request.url, dict(request.headers)
        response = simulator.handle(
            Request(request.method, url.path, dict(url.params), headers, request.content)
        )
        return httpx2.Response(response.status, headers=response.headers, content=response.body)

    return httpx2.MockTransport(answer)
