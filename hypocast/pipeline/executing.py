"""Making one partition: build it, check it, and only then publish it."""

import asyncio
import signal
import threading
from collections.abc import Coroutine, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from hypocast.errors import HypocastError, Unfinished
from hypocast.files.atomic import replacing
from hypocast.ledger.calls import Call
from hypocast.pipeline.checking import RequestGuard
from hypocast.pipeline.connections import Connections
from hypocast.pipeline.steps import Node, Pipeline
from hypocast.pipeline.survey import Survey
from hypocast.pipeline.work import Inputs, Made, Work
from hypocast.storage.attempts import CheckRecord, LastAttempt
from hypocast.storage.store import Stamp
from hypocast.study.study import Study

Result = TypeVar("Result")


@dataclass(frozen=True)
class Ending:
    attempt: LastAttempt
    made: Made = field(default_factory=lambda: Made({}, ""))
    stamps: dict[str, Stamp] = field(default_factory=dict)
    new_calls: int = 0
    replayed_calls: int = 0
    cost_usd: float = 0


def execute(pipeline: Pipeline, study: Study, node: Node, connections: Connections) -> Ending:
    """Raises `InputsNotReady`, touching nothing, if the partition must not be made now."""
    with study.attempts.lock(node.step.name, node.partition):
        survey = Survey(pipeline, study)
        inputs = survey.inputs(node)
        try:
            fingerprint = survey.fingerprint(node)
            ending = run_until_signalled(_make(study, node, inputs, fingerprint, connections))
        except HypocastError as error:
            ended = LastAttempt("unfinished" if isinstance(error, Unfinished) else "failed")
            ending = Ending(replace(ended, message=str(error)))
        except Exception as error:
            study.attempts.record(
                node.step.name, node.partition, LastAttempt("failed", repr(error))
            )
            raise
        study.attempts.record(node.step.name, node.partition, ending.attempt)
        return ending


def publish(
    study: Study, node: Node, made: Made, fingerprint: dict[str, str], calls: Sequence[Call]
) -> dict[str, Stamp]:
    """The last table carries the calls, so a step killed between files still counts as stale."""
    made.on_publish()
    return {
        table.name: study.store.publish(
            table,
            node.partition,
            made.rows(table),
            fingerprint=fingerprint,
            note=made.note,
            files=tuple(made.files),
            calls=[call.key for call in calls] if table is node.step.outputs[-1] else (),
            simulated=any(call.simulated for call in calls),
        )
        for table in node.step.outputs
    }


async def _make(
    study: Study, node: Node, inputs: Inputs, fingerprint: dict[str, str], connections: Connections
) -> Ending:
    guard = RequestGuard()
    async with connections.models(study, guard) as caller:
        work = Work(study, node.partition, inputs, caller, connections.literature)
        guard.arm(node.step.checks, work)
        try:
            made = await node.step.build(work)
        except HypocastError:
            if not guard.objection:
                raise
    if guard.objection:
        return Ending(_blocked((guard.objection,)))
    work.calls.update(caller.used_keys)
    checks = tuple(check.record(check.run(work, made)) for check in node.step.checks)
    if any(check.status == "failed" for check in checks):
        return Ending(_blocked(checks))
    for name, content in made.files.items():
        with replacing(study.folder.root / name) as aside:
            aside.write_bytes(content)
    stamps = publish(study, node, made, fingerprint, work.stored_calls)
    attempt = LastAttempt("published", made.note, checks)
    return Ending(attempt, made, stamps, caller.new_calls, caller.replayed_calls, caller.cost_usd)


def _blocked(checks: tuple[CheckRecord, ...]) -> LastAttempt:
    failed = (check for check in checks if check.status == "failed")
    message = "\n".join(f"Check {check.name} failed. {check.message}" for check in failed)
    return LastAttempt("blocked", message, checks)


def run_until_signalled(job: Coroutine[Any, Any, Result]) -> Result:
    """Runs a coroutine. Ctrl-C or a termination cancels it, which keeps the replies received.

    Dagster's own handler would raise inside whichever call happened to be running, and the
    others would go on being paid for.
    """
    in_main_thread = threading.current_thread() is threading.main_thread()
    signals = (signal.SIGINT, signal.SIGTERM) if in_main_thread else ()
    with asyncio.Runner() as runner:
        loop = runner.get_loop()
        task = loop.create_task(job)

        def cancel(*_: object) -> None:
            if not task.cancelling():
                loop.call_soon_threadsafe(task.cancel)

        before = {number: signal.signal(number, cancel) for number in signals}
        try:
            return loop.run_until_complete(task)
        except asyncio.CancelledError:
            raise Unfinished("Interrupted. Every reply that had returned is stored.") from None
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)
