"""The `cluster` section."""

import re
from typing import Annotated

from pydantic import BeforeValidator, Field

from hypocast.settings.base import Section


def _variable_name(value: object) -> object:
    # The value is not quoted back: it may be an address with its password.
    if not (isinstance(value, str) and re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", value)):
        raise ValueError(
            "give the name of an environment variable, such as HYPOCAST_DATABASE, and put the "
            "address in that variable"
        )
    return value


VariableName = Annotated[str, BeforeValidator(_variable_name)]


class ClusterSettings(Section):
    """The servers of a study on several machines. `hypocast cluster move` starts their use."""

    database_env: VariableName = "HYPOCAST_DATABASE"
    """The environment variable that holds the address of PostgreSQL."""
    broker_env: VariableName = "HYPOCAST_BROKER"
    """The environment variable that holds the address of Redis."""
    max_runs: int = Field(32, ge=1)
    """Runs handed to the workers at one time, all machines together."""
