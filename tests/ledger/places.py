"""Fixtures that run a test on both kinds of ledger."""

from contextlib import ExitStack

import pytest

from hypocast.ledger.ledger import Ledger
from tests.support.postgres import postgres_server


@pytest.fixture(scope="session")
def postgres():
    with postgres_server() as server:
        yield server


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.slow)])
def place(request, tmp_path):
    """The arguments of `Ledger.open`."""
    if request.param == "sqlite":
        return tmp_path, None
    return tmp_path, request.getfixturevalue("postgres").new_schema()


@pytest.fixture
def connect(place):
    """Opens another connection to the same ledger, as another process would."""
    with ExitStack() as opened:
        yield lambda: opened.enter_context(Ledger.open(*place))
