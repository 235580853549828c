"""Where a model is served, which key opens it, and how many calls it takes at once."""

import ipaddress
from dataclasses import dataclass
from urllib.parse import urlsplit

from hypocast.errors import InputError
from hypocast.settings.models import ModelSettings
from hypocast.settings.study import Settings
from hypocast.simulator.messages import EMBEDDED_URL

_LOOPBACK_PATIENCE = 0.03


@dataclass(frozen=True)
class Host:
    """A hosted service whose address and habits are known."""

    name: str
    url: str
    key_name: str


_GEMINI = Host(
    "gemini", "https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY"
)
HOSTS = {
    "openai": Host("openai", "https://api.openai.com/v1", "OPENAI_API_KEY"),
    "anthropic": Host("anthropic", "https://api.anthropic.com/v1", "ANTHROPIC_API_KEY"),
    "xai": Host("xai", "https://api.x.ai/v1", "XAI_API_KEY"),
    "google": _GEMINI,
    "gemini": _GEMINI,
    "openrouter": Host("openrouter", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
}


@dataclass(frozen=True, kw_only=True)
class Endpoint:
    url: str
    host: str | None = None
    """The name of the known service whose habits it has."""
    key_name: str | None = None
    needs_key: bool = False
    nearby: bool = False
    """On this machine."""

    @property
    def embedded(self) -> bool:
        return self.url.startswith(EMBEDDED_URL)

    @property
    def label(self) -> str:
        """For messages: without any password that the address holds."""
        return "the simulator" if self.embedded else urlsplit(self.url).netloc.rpartition("@")[2]

    @property
    def patience(self) -> float:
        """Scales the waits between retries."""
        return 0 if self.embedded else _LOOPBACK_PATIENCE if self.nearby else 1


def entry_of(settings: Settings, model: str) -> ModelSettings:
    if model not in settings.models:
        raise InputError(
            f"`{model}` is not an entry of `models`. Add it, or take it out of its role."
        )
    return settings.models[model]


def endpoint_of(settings: Settings, model: str) -> Endpoint:
    entry = entry_of(settings, model)
    own = HOSTS.get(entry.vendor.lower())
    if entry.simulated:
        root = (settings.simulator.url or EMBEDDED_URL).rstrip("/")
        nearby = _is_loopback(_hostname(root, "simulator.url"))
        habits = own.name if own else None
        return Endpoint(url=f"{root}/{entry.vendor}/v1", host=habits, nearby=nearby)
    url = (entry.base_url or (own.url if own else "")).strip().rstrip("/")
    if not url:
        raise InputError(
            f"`models.{model}` needs a `base_url`: the address is known only for the vendors "
            f"{', '.join(HOSTS)}."
        )
    hostname = _hostname(url, f"models.{model}.base_url")
    if entry.api == "anthropic" and not url.endswith("/v1"):
        url += "/v1"
    for host in HOSTS.values():
        if hostname == urlsplit(host.url).hostname:
            required = entry.api_key_env or host.key_name
            return Endpoint(url=url, host=host.name, key_name=required, needs_key=True)
    nearby = _is_loopback(hostname)
    # A vendor's key goes to another machine only if the entry names it: anyone can host a model.
    key_name = entry.api_key_env or (own.key_name if own and nearby else None)
    return Endpoint(url=url, key_name=key_name, needs_key=bool(entry.api_key_env), nearby=nearby)


def is_nearby(url: str | None) -> bool:
    """Whether the address is on this machine."""
    return _is_loopback(_hostname(url, "base_url")) if url else False


def concurrency_at(settings: Settings, model: str) -> int:
    """The lowest limit written for any model at the same address, or else the default."""
    url = endpoint_of(settings, model).url
    written = [
        entry.concurrency
        for name, entry in settings.models.items()
        if "concurrency" in entry.model_fields_set
        and not entry.retired
        and _is_at(settings, name, url)
    ]
    return min(written, default=settings.models[model].concurrency)


def _is_at(settings: Settings, model: str, url: str) -> bool:
    try:
        return endpoint_of(settings, model).url == url
    except InputError:
        return False  # Said when that model is asked.


def _hostname(url: str, setting: str) -> str:
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts.hostname
    except ValueError:
        pass
    raise InputError(f"`{setting}` is not an address. Write it like http://127.0.0.1:8080/v1.")


def _is_loopback(hostname: str) -> bool:
    try:
        return ipaddress.ip_address(hostname).is_loopback
    except ValueError:
        return hostname == "localhost"
