import pytest

from tests.ledger.places import connect, place, postgres

__all__ = ["connect", "place", "postgres"]


@pytest.fixture
def ledger(connect):
    return connect()
