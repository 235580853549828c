"""Which process a run is in, so that a run whose process was killed can be told from a slow one."""

import socket

import psutil

PROCESS_TAG = "hypocast/process"
WORKER_TAG = "hypocast/worker"
"""On a Celery worker's run: its connection to the ledger, which any machine can ask about."""
ENDED_TAG = "hypocast/ended"
"""On a run that came to its own end, good or bad, and did not die on the way."""


def this_process() -> str:
    return _name(psutil.Process())


def has_ended(process: str) -> bool:
    """False for a process on another machine, of which nothing is known here."""
    host, pid, _ = process.rsplit(":", 2)
    if host != socket.gethostname():
        return False
    try:
        found = psutil.Process(int(pid))
        return found.status() == psutil.STATUS_ZOMBIE or _name(found) != process
    except psutil.NoSuchProcess:
        return True


def _name(process: psutil.Process) -> str:
    # Ids are used again. The start is counted from boot, which setting the clock does not change.
    started = process.create_time() - psutil.boot_time()
    return f"{socket.gethostname()}:{process.pid}:{started:.1f}"
