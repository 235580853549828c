"""A throwaway Redis server on loopback."""

import shutil
import socket
import tempfile
from contextlib import contextmanager

import pytest

from tests.support.daemon import Background, free_port


class Redis(Background):
    def __init__(self, folder, password):
        self.port = free_port()
        self.url = f"redis://:{password}@127.0.0.1:{self.port}/0"
        listening = ["--bind", "127.0.0.1", "--port", self.port, "--requirepass", password]
        super().__init__(["redis-server", *listening, "--save", ""], cwd=folder)

    def is_listening(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


@contextmanager
def redis_server(password):
    """Skips the test, saying why, where there can be none."""
    pytest.importorskip("dagster_celery", reason="the `cluster` extra is not installed")
    if not shutil.which("redis-server"):
        pytest.skip("Redis is not installed")
    with tempfile.TemporaryDirectory(prefix="redis-") as folder, Redis(folder, password) as server:
        server.wait_until(server.is_listening)
        yield server
