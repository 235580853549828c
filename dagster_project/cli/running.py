"""A run as the commands show it: progress while it works, then what was and was not made."""

import time
from collections.abc import Collection

from rich.live import Live
from rich.spinner import Spinner

from dagster_project.cli.display import console, dollars, plain, say
from dagster_project.runner import DEFAULT_PROCESSES, Outcome, run_study
from hypocast.errors import Unfinished
from hypocast.pipeline.scheduling import Target
from hypocast.pipeline.steps import Node
from hypocast.study.study import Study

_SECONDS_BETWEEN_LOG_LINES = 30


def run_and_report(
    study: Study, target: Target, processes: int = DEFAULT_PROCESSES, *, queue: bool = False
) -> None:
    """Progress goes to standard error. Raises `Unfinished` unless all that was asked is fresh."""
    calls, spent = study.ledger.calls.count(), _spent(study)
    spinner = Spinner("dots", "Starting")
    with Live(spinner, console=console(stderr=True), transient=True) as live:
        progress = _Progress(study, live, spinner)
        if queue:
            from dagster_project.queueing import queue_study

            outcome = queue_study(study, target, progress, progress.print)
        else:
            outcome = run_study(study, target, progress, processes)
    calls, spent = study.ledger.calls.count() - calls, _spent(study) - spent
    if outcome.made or outcome.left:
        cost = f" for {dollars(spent)}" if spent else ""
        simulated = " (simulated)" if spent and study.settings.wholly_simulated else ""
        made = f"{len(outcome.made)} partition{'' if len(outcome.made) == 1 else 's'}"
        say(f"Made {made} with {calls:,} new calls{cost}{simulated}.", stderr=True)
    else:
        say("Everything is up to date. No call was made.", stderr=True)
    if outcome.left:
        raise Unfinished(_what_is_left(outcome))


def _spent(study: Study) -> float:
    return sum(each.cost_usd or 0 for each in study.ledger.calls.spend())


def _what_is_left(outcome: Outcome) -> str:
    by_cause: dict[str, list[str]] = {}
    for node, failure in outcome.failures.items():
        by_cause.setdefault(failure, []).append(str(node))
    lines = [f"{', '.join(nodes)}: {cause}" for cause, nodes in by_cause.items()]
    waiting = len(outcome.left.keys() - outcome.failures.keys())
    ending = f"{waiting} more partitions wait for this. " if waiting else ""
    return "\n".join(["The run is not finished.", *lines, f"{ending}Run again to go on from here."])


class _Progress:
    def __init__(self, study: Study, live: Live, spinner: Spinner) -> None:
        self._study, self._live, self._spinner = study, live, spinner
        self._first_call = study.ledger.calls.count()
        self._last_line = time.monotonic()

    def running(self, nodes: Collection[Node], left: int) -> None:
        calls = self._study.ledger.calls.count() - self._first_call
        steps = ", ".join(dict.fromkeys(node.step.name for node in nodes))
        text = f"{calls:,} new calls, {left} partitions to go. "
        text += f"Making {steps}" if steps else "Waiting for the daemon"
        self._spinner.update(text=plain(text))
        silent_s = time.monotonic() - self._last_line
        if not self._live.console.is_terminal and silent_s > _SECONDS_BETWEEN_LOG_LINES:
            self.print(f"... {text}")

    def ended(self, node: Node, failure: str | None) -> None:
        if failure:
            self.print(f"✗ {node}: {failure.strip().splitlines()[0]}", "red")
        elif attempt := self._study.attempts.last(node.step.name, node.partition):
            self.print(f"✓ {node}: {attempt.message}")
            for check in attempt.checks:
                if check.status == "warned" and check.message != attempt.message:
                    first, *rest = check.message.splitlines()
                    more = " `hypocast status` has more." if rest else ""
                    self.print(f"  ! {check.name}: {first}{more}", "yellow")

    def print(self, line: str, style: str = "") -> None:
        self._live.console.print(plain(line, style), soft_wrap=True)
        self._last_line = time.monotonic()
