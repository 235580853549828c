"""Where each service is, how to sign a request to it, and how fast it may be asked."""

import ipaddress
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from urllib.parse import urlsplit

from hypocast.errors import InputError
from hypocast.settings.literature import Service
from hypocast.settings.study import Settings
from hypocast.simulator.messages import DATE_HEADER
from hypocast.simulator.transport import EMBEDDED_URL

_LOOPBACK_RATE = 1000.0
_LOOPBACK_PATIENCE = 0.1


@dataclass(frozen=True, kw_only=True)
class Endpoint:
    service: Service
    label: str
    url: str
    rate: float | None
    """Requests a second over all processes; none for no limit."""
    listing_rate: float | None = None
    """A tighter limit on searches."""
    concurrency: int | None = None
    """Requests in flight over all processes."""
    patience: float = 1
    """Scales the waits between retries."""
    params: Mapping[str, str] = field(default_factory=dict, repr=False)
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    key_name: str | None = None
    key: str = field(default="", repr=False)
    seed: str | None = None
    """The simulator's, if the study asks for the simulator."""

    @property
    def embedded(self) -> bool:
        return self.url.startswith(EMBEDDED_URL)


def endpoint(
    service: Service, settings: Settings, secrets: Mapping[str, str], today: date
) -> Endpoint:
    literature = settings.literature
    simulated = literature.simulated and service not in literature.urls
    found = _public(service, literature.contact, {} if simulated else secrets)
    if simulated:
        found = replace(
            found,
            url=f"{(settings.simulator.url or EMBEDDED_URL).rstrip('/')}/{service}",
            headers={DATE_HEADER: today.isoformat()},
            seed=str(settings.simulator.seed),
        )
    elif service in literature.urls:
        found = replace(found, url=literature.urls[service].rstrip("/"))
    elif literature.base_url:
        found = replace(found, url=f"{literature.base_url.rstrip('/')}/{service}")

    if found.embedded:
        return replace(found, rate=None, listing_rate=None, concurrency=None, patience=0)
    if _is_loopback(found.url) or simulated:
        quick = replace(found, rate=_LOOPBACK_RATE, listing_rate=None, concurrency=None)
        found = replace(quick, patience=_LOOPBACK_PATIENCE)
    if rate := literature.requests_per_second.get(service):
        found = replace(found, rate=rate, listing_rate=None)
    return found


def _public(service: Service, contact: str | None, secrets: Mapping[str, str]) -> Endpoint:
    match service:
        case "pubmed":
            key = secrets.get("NCBI_API_KEY", "").strip()
            return Endpoint(
                service=service,
                label="PubMed",
                url="https://eutils.ncbi.nlm.nih.gov/entrez/eutils",
                rate=10 if key else 3,
                params=_given(tool="hypocast", email=contact, api_key=key),
                key_name="NCBI_API_KEY",
                key=key,
            )
        case "crossref":
            return Endpoint(
                service=service,
                label="Crossref",
                url="https://api.crossref.org",
                rate=10 if contact else 5,
                listing_rate=3 if contact else 1,
                concurrency=3 if contact else 1,
                params=_given(mailto=contact),
            )
        case "openalex":
            key = secrets.get("OPENALEX_API_KEY", "").strip()
            return Endpoint(
                service=service,
                label="OpenAlex",
                url="https://api.openalex.org",
                rate=10,
                headers=_given(authorization=key and f"Bearer {key}"),
                key_name="OPENALEX_API_KEY",
                key=key,
            )
        case "europepmc":
            url = "https://www.ebi.ac.uk/europepmc/webservices/rest"
            return Endpoint(service=service, label="Europe PMC", url=url, rate=8)
        case "biorxiv":
            return Endpoint(service=service, label="bioRxiv", url="https://api.biorxiv.org", rate=3)


def _given(**values: str | None) -> dict[str, str]:
    return {name: value for name, value in values.items() if value}


def _is_loopback(url: str) -> bool:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise InputError(
            f"{url!r} is not an address: `literature.base_url`, `literature.urls` and "
            "`simulator.url` begin with http:// or https://"
        )
    try:
        return ipaddress.ip_address(parts.hostname).is_loopback
    except ValueError:
        return parts.hostname == "localhost"
