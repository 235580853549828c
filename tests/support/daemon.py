"""The real `hypocast ui`, with its daemon, on a free port of loopback."""

import json
import os
import signal
import socket
import subprocess
import tempfile
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from tests.support.studies import HYPOCAST

_LOCATION = """{ workspaceOrError { ... on Workspace { locationEntries { locationOrLoadError {
    __typename ... on PythonError { message }
} } } } }"""
_GRACE_S = 10
_LOG_LINES = 80


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Background:
    """A command in a session of its own. Leaving the block ends all that it started."""

    def __init__(self, command, env=None, cwd=None):
        self._folder = tempfile.TemporaryDirectory(prefix="background-")
        self._log = Path(self._folder.name) / "log"
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(
                [*map(str, command)],
                env={**os.environ, **(env or {})},
                cwd=cwd,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=subprocess.STDOUT,
                start_new_session=True,
                # A shell that runs the tests in the background has them ignore Ctrl-C.
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.stop()
        self._folder.cleanup()

    def log(self):
        return self._log.read_text(errors="replace")

    def processes(self):
        """Those of its session, which keeps the ones that have lost their parent."""
        found = []
        for pid in psutil.pids():
            with suppress(OSError, psutil.Error):
                if os.getsid(pid) == self.process.pid:
                    process = psutil.Process(pid)
                    found += [process] if process.status() != psutil.STATUS_ZOMBIE else []
        return found

    def wait_until(self, condition, timeout=120):
        """Gives the condition's first true value."""
        deadline = time.monotonic() + timeout
        while not (value := condition()):
            if self.process.poll() is not None:
                self._fail(f"It ended with code {self.process.returncode}")
            if time.monotonic() > deadline:
                self._fail(f"Waited {timeout} s in vain")
            time.sleep(0.25)
        return value

    def stop(self):
        if self.process.poll() is None:
            self.process.terminate()
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(_GRACE_S)
        self.kill()

    def kill(self):
        """All at once and without warning, as a power cut would."""
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
        while left := self.processes():
            for process in left:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            time.sleep(0.05)

    def _fail(self, why):
        log = "\n".join(self.log().splitlines()[-_LOG_LINES:])
        pytest.fail(f"{why}. The log of {' '.join(self.process.args)}:\n{log}")


class Daemon(Background):
    def __init__(self, study, env=None, cwd=None, hypocast=HYPOCAST):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        super().__init__([*hypocast, "ui", "--study", study.root, "--port", self.port], env, cwd)

    def graphql(self, query, variables=None):
        """Gives the reply's `data`."""
        request = urllib.request.Request(
            f"{self.url}/graphql",
            json.dumps({"query": query, "variables": variables or {}}).encode(),
            {"Content-Type": "application/json"},
        )
        without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with without_proxy.open(request, timeout=120) as response:
            reply = json.load(response)
        assert not reply.get("errors"), reply["errors"]
        return reply["data"]

    def has_loaded(self):
        try:
            entries = self.graphql(_LOCATION)["workspaceOrError"]["locationEntries"]
        except OSError:
            return False
        location = entries[0]["locationOrLoadError"] if entries else None
        if location and location["__typename"] == "PythonError":
            self._fail(f"The code location did not load: {location['message']}")
        return bool(location)


@contextmanager
def running_daemon(study, **options):
    """Yields a `Daemon` once its code location has loaded."""
    with Daemon(study, **options) as daemon:
        daemon.wait_until(daemon.has_loaded, timeout=300)
        yield daemon
