"""What an export must not give away: keys, addresses, and text that belongs to publishers."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from hypocast.digests import digest
from hypocast.ledger.calls import Call
from hypocast.models.access import without_key
from hypocast.study.study import Study

WITHHELD = "(withheld)"

# Any other role may have been shown an abstract or a full text, and may quote it in its reply.
_ROLES_SHOWN_NO_PAPER = ("generator", "judge", "predictor", "hint_rater")
_PRIVATE_SETTINGS = ("api_key_env", "contact")
_SECRET_NAME = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD|WEBHOOK)$", re.IGNORECASE)


def public_call(call: Call, *, abstracts: bool) -> dict[str, object]:
    """The digest lets someone who holds the ledger show which request was withheld."""
    shown = abstracts or call.role in _ROLES_SHOWN_NO_PAPER
    hidden = {} if shown else dict.fromkeys(("request", "response", "detail"), WITHHELD)
    return vars(call) | hidden | {"digest": digest(call.request, call.response)}


def public_settings(value: Any) -> Any:
    """Every address goes: any part of one, even its path, can be a credential."""
    if isinstance(value, dict):
        kept = (name for name in value if name not in _PRIVATE_SETTINGS)
        return {name: public_settings(value[name]) for name in kept}
    if isinstance(value, list):
        return [public_settings(each) for each in value]
    return WITHHELD if isinstance(value, str) and "://" in value else value


def strike_secrets(study: Study, folder: Path) -> None:
    """A service's error, quoted in a log or a reply, can repeat a key or an address."""
    secrets = sorted(_secrets(study), key=len, reverse=True)
    for path in filter(Path.is_file, list(folder.rglob("*"))):
        struck = path.with_name(f"{path.name}.struck")
        with path.open("rb") as lines, struck.open("wb") as clean:
            for line in lines:
                text = line.decode(errors="surrogateescape")
                for secret in filter(text.__contains__, secrets):
                    text = without_key(text, secret)
                clean.write(text.encode(errors="surrogateescape"))
        struck.replace(path)


def _secrets(study: Study) -> set[str]:
    models = study.settings.models
    named = {model.api_key_env for model in models.values()}
    found = {
        value.strip()
        for name, value in study.secrets.items()
        if name in named or _SECRET_NAME.search(name)
    }
    found |= {study.settings.follow_up.webhook or ""}
    for text in [*found, *study.secrets.values(), *_texts(study.settings.model_dump(mode="json"))]:
        found.update(_credentials_in(text))
    # A local server's stand-in key can be its own name, which the results must keep.
    return found - {"", *models, *(each for m in models.values() for each in (m.vendor, m.id))}


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts(each)


def _credentials_in(text: str) -> list[str]:
    if not re.fullmatch(r"\w+://\S+", text):
        return []
    try:
        address = urlsplit(text)
    except ValueError:
        return [text]
    login = address.netloc.rpartition("@")[0]
    keys = [value for name, value in parse_qsl(address.query) if _SECRET_NAME.search(name)]
    return [text, login, address.password or "", *keys] if login or address.query else []
