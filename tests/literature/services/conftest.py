import pytest

from tests.support.literature_server import serving_literature


@pytest.fixture
def server(tmp_path):
    with serving_literature(tmp_path) as running:
        yield running
