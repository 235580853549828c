"""Real servers on loopback, and a study that is set up to use them."""

import os
from unittest import mock

import pytest

from tests.cluster.moved import PASSWORD, with_password
from tests.support.postgres import postgres_server
from tests.support.redis_server import redis_server


@pytest.fixture(scope="package")
def postgres():
    with postgres_server() as server:
        yield server


@pytest.fixture(scope="package")
def redis():
    with redis_server(PASSWORD) as server:
        yield server


@pytest.fixture
def servers(postgres, redis):
    """An empty database and a broker, in the variables that `cluster` names by default."""
    addresses = {
        "HYPOCAST_DATABASE": with_password(postgres.new_database()),
        "HYPOCAST_BROKER": redis.url,
    }
    # Opening an instance sets further variables, which must not outlast the test.
    with mock.patch.dict(os.environ, addresses):
        yield


@pytest.fixture
def ready(finished, servers):
    """A finished study with a `cluster` section, not yet moved."""
    finished.edit(cluster={})
    return finished


@pytest.fixture
def moved(ready):
    result = ready.cli("cluster", "move")
    assert result.exit_code == 0, result.output
    return ready
