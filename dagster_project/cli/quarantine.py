"""`hypocast quarantine`."""

from datetime import UTC, datetime, time
from pathlib import Path

import click

from dagster_project.cli.display import say
from dagster_project.cli.options import study_option
from hypocast.errors import InputError
from hypocast.ledger.quarantine import quarantine
from hypocast.settings.loading import nearest
from hypocast.study.study import open_study


@click.command("quarantine")
@study_option
@click.option("--reason", required=True, help="Kept with each call.")
@click.option("--model", help="Its name in `models`.")
@click.option("--role", help="Such as generator, judge or predictor.")
@click.option("--cohort", help="The cohort that the calls were first made for.")
@click.option("--since", metavar="TIME", help="Replies from this day or time on, in UTC.")
@click.option("--until", metavar="TIME", help="Replies up to this day or time, included.")
@click.option("--id", "--key", "keys", metavar="KEY", multiple=True, help="One call. Repeatable.")
def command(
    root: Path,
    reason: str,
    model: str | None,
    role: str | None,
    cohort: str | None,
    since: str | None,
    until: str | None,
    keys: tuple[str, ...],
) -> None:
    """A call is marked if it meets every condition given. It stays in the ledger, and the next run
    redoes it and all that rested on it."""
    with open_study(root) as study:
        spend = study.ledger.calls.spend()
        for name, known in ((model, {s.model for s in spend}), (role, {s.role for s in spend})):
            if name and name not in known:
                raise InputError(f"No call has `{name}`. {nearest(name, known)}")
        marked = quarantine(
            study.ledger,
            reason=reason,
            model=model,
            role=role,
            cohort=cohort,
            since=_moment(since, time.min),
            until=_moment(until, time.max),
            keys=keys,
        )
    if not marked:
        raise InputError("No call meets these conditions that is not in quarantine already.")
    say(f"Quarantined {marked:,} calls. `hypocast plan` shows what the next run will redo.")


def _moment(text: str | None, time_of_day: time) -> datetime | None:
    if text is None:
        return None
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise InputError(f"`{text}` is no time. Write 2026-11-05 or 2026-11-05T14:30.") from None
    if len(text) <= len("2026-11-05"):
        moment = datetime.combine(moment, time_of_day)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
