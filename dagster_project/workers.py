"""Each run has a process of its own: Dagster's runs deadlock when they share one."""

import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from hypocast.storage.partitions import Partition

_GRACE_S = 5


def start_method() -> Any:
    """Where the system can fork, the slow imports are made once and every worker inherits them."""
    # Without this, a folder named `assets` in the working directory would be imported as ours.
    os.environ["PYTHONSAFEPATH"] = "1"
    if "forkserver" not in multiprocessing.get_all_start_methods():
        return multiprocessing.get_context("spawn")
    from multiprocessing import forkserver

    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["dagster_project.preload"])
    forkserver.ensure_running()
    return context


class Worker:
    def __init__(self, root: Path, step: str, partition: Partition) -> None:
        context = start_method()
        self.pipe: Connection
        self.pipe, theirs = context.Pipe()
        job = (root, step, partition)
        self._process = context.Process(target=_work, args=(theirs, dict(os.environ), job))
        self._process.start()
        theirs.close()

    def failure(self) -> str | None:
        """Waits for the run to end, and says why it failed if it did."""
        try:
            message: str | None = self.pipe.recv()
        except (EOFError, OSError):
            self._process.join()
            message = f"Its process ended with code {self._process.exitcode}. Run again to go on."
        self._process.join()
        self.pipe.close()
        return message

    def interrupt(self) -> None:
        self._process.terminate()

    def end(self) -> None:
        self._process.join(_GRACE_S)
        self._process.kill()
        self._process.join()
        self.pipe.close()


def _work(pipe: Connection, environment: dict[str, str], job: tuple[Path, str, Partition]) -> None:
    os.environ.clear()
    os.environ.update(environment)
    # The parent gets the terminal's Ctrl-C too, and passes it on once.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, args=(pipe.poll,), daemon=True).start()
    try:
        from dagster_project.materializing import materialize

        pipe.send(materialize(*job))
    except Exception:
        pipe.send(traceback.format_exc())


def _exit_with_parent(wait: Callable[[None], object]) -> None:
    """The parent never writes, so the pipe stirs only when the parent is gone."""
    try:
        wait(None)
    finally:
        os._exit(1)
