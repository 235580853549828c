"""The five literature services behind one door."""

from datetime import date
from urllib.parse import parse_qsl

from hypocast.settings.simulator import SimulatorSettings
from hypocast.simulator.literature import biorxiv, crossref, europepmc, openalex, pubmed
from hypocast.simulator.literature.library import Library
from hypocast.simulator.literature.replies import json_reply, not_found
from hypocast.simulator.messages import Request, Response

SERVICES = {
    "pubmed": pubmed.answer,
    "crossref": crossref.answer,
    "openalex": openalex.answer,
    "europepmc": europepmc.answer,
    "biorxiv": biorxiv.answer,
}


class SimulatedLiterature:
    def __init__(self, settings: SimulatorSettings) -> None:
        self.library = Library(settings)

    def handle(self, request: Request, today: date) -> Response:
        """The reply as of `today`: nothing indexed later is in it."""
        service, _, path = request.path.strip("/").partition("/")
        if service not in SERVICES:
            return not_found()
        try:
            query = {**request.query, **dict(parse_qsl(request.body.decode()))}
            return SERVICES[service](self.library, path, query, today)
        except (KeyError, TypeError, ValueError) as error:
            return json_reply({"error": f"Invalid parameter: {error}"}, 400)
