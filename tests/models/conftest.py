import pytest

from hypocast.ledger.ledger import Ledger
from hypocast.simulator.server import running
from tests.ledger.places import connect, place, postgres

__all__ = ["connect", "place", "postgres"]


@pytest.fixture
def ledger(tmp_path):
    with Ledger.open(tmp_path) as opened:
        yield opened


@pytest.fixture
def server():
    with running() as started:
        yield started
