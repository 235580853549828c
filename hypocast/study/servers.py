"""The addresses of a study's database and broker. No message shows one: it may hold a password."""

from collections.abc import Mapping
from urllib.parse import urlsplit

from hypocast.errors import InputError
from hypocast.settings.cluster import ClusterSettings
from hypocast.settings.study import Settings


def cluster_settings(settings: Settings) -> ClusterSettings:
    if settings.cluster is None:
        raise InputError(
            "A study on several machines needs a `cluster` section, and study.yaml has none. Add "
            "`cluster: {database_env: HYPOCAST_DATABASE, broker_env: HYPOCAST_BROKER}`."
        )
    return settings.cluster


def database_url(settings: Settings, secrets: Mapping[str, str]) -> str:
    """In the spelling that both the ledger and Dagster read."""
    url = _address(
        secrets,
        cluster_settings(settings).database_env,
        ("postgresql", "postgres", "postgresql+psycopg2"),
        "postgresql://USER:PASSWORD@HOST:PORT/DATABASE",
    )
    return f"postgresql+psycopg2://{url.partition('://')[2]}"


def broker_url(settings: Settings, secrets: Mapping[str, str]) -> str:
    variable = cluster_settings(settings).broker_env
    return _address(secrets, variable, ("redis", "rediss"), "redis://:PASSWORD@HOST:PORT/0")


def place_of(url: str) -> str:
    """Host, port and database, which are safe to show."""
    parts = urlsplit(url)
    return parts.netloc.rpartition("@")[2] + parts.path


def _address(secrets: Mapping[str, str], variable: str, schemes: tuple[str, ...], form: str) -> str:
    if not (url := secrets.get(variable, "").strip()):
        raise InputError(f"{variable} is not set. Set it in the environment to {form}.")
    if not (url.startswith(tuple(f"{scheme}://" for scheme in schemes)) and _is_plain(url)):
        raise InputError(
            f"{variable} does not hold an address of the form {form}. In a password, write "
            "@ as %40, / as %2F, # as %23, ? as %3F and ; as %3B."
        )
    return url


def _is_plain(url: str) -> bool:
    """Otherwise a driver takes part of the password for the host, and prints it in its error."""
    try:
        parts = urlsplit(url)
        has_host = parts.port != 0 and bool(parts.hostname)
    except ValueError:
        return False
    return has_host and url.count("@") == parts.netloc.count("@") <= 1 and ";" not in url
