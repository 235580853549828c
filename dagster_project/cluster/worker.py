"""A Celery worker that makes one study's runs, each in a process of its own."""

import importlib
import os
import socket
from pathlib import Path
from typing import Any

import dagster as dg
from celery import Task
from dagster_celery.tasks import create_execute_job_task
from dagster_shared.serdes import unpack_value

from assets.processes import WORKER_TAG
from dagster_project.instance import enter_instance, open_instance
from hypocast.ledger.ledger import Ledger
from hypocast.study.folder import STUDY_VARIABLE, StudyFolder
from hypocast.study.ledger_home import open_ledger
from hypocast.study.study import read_secrets, read_settings
from resources.broker import Broker


class _WatchedRun(Task):  # type: ignore[misc]
    """Holds a connection to the ledger while it runs, whose end the daemon sees from anywhere."""

    def __call__(self, execute_job_args_packed: dict[str, Any]) -> None:
        # The terminal's Ctrl-C is for the worker, which lets its runs finish.
        os.setpgrp()
        folder = StudyFolder(Path(os.environ[STUDY_VARIABLE]))
        arguments: Any = unpack_value(execute_job_args_packed)
        with open_ledger(folder, read_settings(folder), read_secrets(folder)) as ledger:
            with open_instance(folder) as instance:
                run = take_run(instance, ledger, arguments.run_id)
            if run:
                print("Running", run.job_name, run.tags.get("dagster/partition", ""), flush=True)
                self.run(execute_job_args_packed)


def take_run(instance: dg.DagsterInstance, ledger: Ledger, run_id: str) -> dg.DagsterRun | None:
    """The broker may deliver a run twice, or after it was given up."""
    with ledger.transaction():
        run = instance.get_run_by_id(run_id)
        if not run or run.is_finished or WORKER_TAG in run.tags:
            return None
        instance.add_run_tags(run_id, {WORKER_TAG: ledger.database.holder})
        return run


def serve(folder: StudyFolder, broker: Broker, processes: int) -> int:
    """Gives the exit code when the worker has been stopped."""
    enter_instance(folder)
    importlib.import_module("dagster_project.preload")
    celery = broker.celery
    options: dict[str, Any] = {"base": _WatchedRun, "shared": False}
    create_execute_job_task(celery, **options)
    celery.conf.update(
        # Together these keep a busy worker from holding runs that an idle one could make.
        task_acks_late=True,
        worker_prefetch_multiplier=1,
        worker_max_tasks_per_child=1,
        broker_connection_max_retries=None,
        worker_proc_alive_timeout=60,
        worker_redirect_stdouts=False,
    )
    worker = celery.Worker(
        hostname=f"{os.getpid()}@{socket.gethostname()}",
        queues=[broker.queue],
        concurrency=processes,
        loglevel="WARNING",
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    worker.start()
    return int(worker.exitcode or 0)
