"""The simulator's front door: one HTTP request in, one response out."""

from dataclasses import replace
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, get_args

from hypocast.digests import digest
from hypocast.settings.literature import Service
from hypocast.settings.models import Api
from hypocast.settings.simulator import SimulatorSettings
from hypocast.simulator import minds
from hypocast.simulator.faults import Faults, hits
from hypocast.simulator.messages import (
    CALL_KEY_HEADER,
    DATE_HEADER,
    SIMULATED_HEADER,
    Asked,
    Request,
    Response,
    Said,
)
from hypocast.simulator.vendors.errors import Trouble, error_response
from hypocast.simulator.vendors.replies import model_response
from hypocast.simulator.vendors.requests import api_of, read_request

if TYPE_CHECKING:
    from hypocast.simulator.literature.services import SimulatedLiterature

_SERVICES = get_args(Service)


class Simulator:
    """Applies the faults that are replies. Delays and broken connections are the server's."""

    def __init__(self, settings: SimulatorSettings, faults: Faults | None = None) -> None:
        self.settings = settings
        self.faults = faults or Faults()

    def handle(self, request: Request) -> Response:
        service = request.path.lstrip("/").partition("/")[0]
        if service in _SERVICES:
            response = self._search(service, request)
        elif (api := api_of(request)) and request.method == "POST":
            response = self._answer(api, request)
        else:
            routes = ", ".join(["/v1", "/VENDOR/v1", *(f"/{name}" for name in _SERVICES)])
            response = _plain(404, f"This is Hypocast's simulator. Its services are at {routes}.")
        mark = {SIMULATED_HEADER: str(self.settings.seed)}
        return replace(response, headers={**response.headers, **mark})

    @cached_property
    def literature(self) -> "SimulatedLiterature":
        from hypocast.simulator.literature.services import SimulatedLiterature

        return SimulatedLiterature(self.settings)

    def _search(self, service: str, request: Request) -> Response:
        if hits(self.faults.down, service):
            return _plain(503, "Service unavailable")
        if service in self.faults.bad_key:
            return _plain(401, "Invalid API key")
        try:
            today = date.fromisoformat(request.headers.get(DATE_HEADER, str(self.settings.date)))
        except ValueError:
            return _plain(400, f"{DATE_HEADER} is not a date")
        return self.literature.handle(request, today)

    def _answer(self, api: Api, request: Request) -> Response:
        try:
            sent = read_request(api, request)
        except ValueError as problem:
            return error_response(api, "bad_request", str(problem))
        faults, names = self.faults, (sent.model_id, sent.vendor)
        key = request.headers.get("authorization", "").removeprefix("Bearer ")
        troubles: dict[Trouble, bool] = {
            "overloaded": hits(faults.down, *names),
            "bad_key": hits(faults.bad_key, *names),
            "spent_credit": hits(faults.spent_credit, *names),
            "unknown": hits(faults.unknown, *names),
        }
        for trouble, applies in troubles.items():
            if applies:
                # A careless service repeats the key that it refuses.
                return error_response(api, trouble, key if trouble == "bad_key" else sent.model_id)
        call_key = request.headers.get(CALL_KEY_HEADER, "")
        if hits(faults.refusing, *names):
            said = Said("refusal")
        else:
            seed = self.settings.seed
            said = minds.reply(Asked(seed, sent.model_id, sent.prompt, sent.schema, call_key))
        if hits(faults.using_tools, *names):
            said = replace(said, kind="tool_use")
        model_id = faults.drifting.get(sent.model_id, sent.model_id)
        return model_response(sent, said, model_id=model_id, reply_id=digest(call_key)[:24])


def _plain(status: int, text: str) -> Response:
    return Response(status, text.encode(), {"content-type": "text/plain"})
