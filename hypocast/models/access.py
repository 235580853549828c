"""API keys: finding them, saying which are missing, and keeping them out of what is stored."""

import re
from collections.abc import Iterable, Mapping

from hypocast.errors import InputError
from hypocast.models.endpoints import Endpoint, endpoint_of, entry_of
from hypocast.settings.study import Settings

# Local servers are given keys like "none" or "1234", which a model's answer may hold as well.
_PLACEHOLDER = re.compile(r".{0,5}|[A-Za-z]{0,15}|\d{0,15}")


def api_key(endpoint: Endpoint, secrets: Mapping[str, str]) -> str:
    """Empty if the endpoint does without."""
    name = endpoint.key_name
    if name and not re.fullmatch(r"[A-Z_][A-Z0-9_]*", name) and name not in secrets:
        # Not repeated, since it may well be the key itself.
        raise InputError(
            "`api_key_env` names no variable that is set. Give the variable's name, such as "
            "OPENAI_API_KEY, and never the key"
        )
    key = secrets.get(name, "").strip() if name else ""
    if endpoint.needs_key and not key:
        raise InputError(f"Set {name} in the environment or in the study's .env file")
    if not re.fullmatch(r"[!-~]*", key):
        raise InputError(f"{name} holds a space or a character that no key has. Paste it again")
    return key


def missing_keys(
    settings: Settings, secrets: Mapping[str, str], models: Iterable[str]
) -> list[str]:
    """What to set before these models can be called, one message for each fix."""
    needed_by: dict[str, list[str]] = {}
    for model in dict.fromkeys(models):
        try:
            if not entry_of(settings, model).retired:
                api_key(endpoint_of(settings, model), secrets)
        except InputError as problem:
            needed_by.setdefault(str(problem).rstrip("."), []).append(model)
    return [f"{fix} (for {', '.join(names)})." for fix, names in needed_by.items()]


def without_key(text: str, key: str) -> str:
    if _PLACEHOLDER.fullmatch(key):
        return text
    return text.replace(key, "(key)").replace(key.replace("/", r"\/"), "(key)")
