"""An open study: everything that a step or a command needs to reach."""

import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from functools import cached_property
from io import StringIO
from pathlib import Path

import duckdb
from dotenv import dotenv_values

from hypocast.errors import InputError
from hypocast.files.decoding import decode
from hypocast.files.opening import read_saved
from hypocast.ledger.ledger import Ledger
from hypocast.ledger.records import Records
from hypocast.models.endpoints import is_nearby
from hypocast.prompts.library import Prompts
from hypocast.settings.loading import load_yaml, nearest
from hypocast.settings.models import ModelSettings
from hypocast.settings.protocol import Thresholds
from hypocast.settings.study import Settings
from hypocast.storage.attempts import Attempts
from hypocast.storage.store import Store
from hypocast.study.cohorts import Cohort, list_cohorts
from hypocast.study.folder import StudyFolder
from hypocast.study.ledger_home import open_ledger
from hypocast.study.review import review_settings

SIMULATED_DATE = "simulated_date"
"""The kind of record that moves a simulated study's day forward."""


@dataclass(frozen=True)
class Study:
    """Settings and cohorts are read once, so that a step sees one state of them."""

    folder: StudyFolder
    settings: Settings
    secrets: Mapping[str, str]
    prompts: Prompts
    ledger: Ledger
    records: Records
    """The ledger's facts. `plan` swaps in a copy that keeps nothing, so always write here."""
    store: Store
    attempts: Attempts

    @cached_property
    def cohorts(self) -> dict[str, Cohort]:
        return list_cohorts(self.settings, self.records)

    def anew(self) -> "Study":
        """The same study with its settings and cohorts read again."""
        return replace(self, settings=read_settings(self.folder))

    def cohort(self, name: str) -> Cohort:
        if name not in self.cohorts:
            raise InputError(f"The study has no cohort `{name}`. {nearest(name, self.cohorts)}")
        return self.cohorts[name]

    def models(self, cohort: Cohort) -> dict[str, ModelSettings]:
        """The study's models, and those that came with the cohort."""
        return (cohort.added.models if cohort.added else {}) | self.settings.models

    def paper_cohorts(self, before: str | None = None) -> list[str]:
        """The cohorts made from papers, which share none; all, or those listed before one."""
        names = [name for name, cohort in self.cohorts.items() if cohort.origin == "papers"]
        return names if before is None else names[: names.index(before) if before in names else 0]

    def thresholds(self, cohort: Cohort) -> Thresholds:
        return (cohort.imported_design or self.settings.judging).thresholds

    def allows_same_vendor(self, cohort: Cohort) -> bool:
        imported = cohort.imported_design
        return self.settings.judging.allow_same_vendor or bool(
            imported and imported.allow_same_vendor
        )

    @property
    def simulated_literature(self) -> tuple[int, int] | None:
        """What decides which invented papers there are, for fingerprints."""
        simulator = self.settings.simulator
        simulated = self.settings.literature.simulated
        return (simulator.seed, simulator.papers_per_day) if simulated else None

    @property
    def rehearsal(self) -> int | None:
        """The simulator's seed if it has a part in writing tasks."""
        settings = self.settings
        writers = (settings.roles.task_writer, settings.roles.leak_reviewer)
        simulated = (settings.models[name].simulated for name in writers if name)
        return settings.simulator.seed if settings.literature.simulated or any(simulated) else None

    @property
    def today(self) -> date:
        """The day that the literature has reached, which in a simulation is a stored one."""
        if not self.settings.literature.simulated:
            return datetime.now(UTC).date()
        moved = [date.fromisoformat(each.body["day"]) for each in self.records.list(SIMULATED_DATE)]
        return max([self.settings.simulator.date, *moved])

    def withdrawn_calls(self) -> set[str]:
        """The keys of calls that no longer count. Whatever rests on one is stale.

        A person has quarantined them, or the simulator gave them and no model now leads to it.
        """
        marked = {mark.key for mark in self.ledger.calls.marks() if not mark.automatic}
        entries = self.settings.models.values()
        if any(entry.simulated or is_nearby(entry.base_url) for entry in entries):
            return marked
        return marked | self.ledger.calls.simulated_keys()

    def is_simulated(self, cohort: Cohort) -> bool:
        """Whether any of the cohort's results may come from the simulator."""
        if cohort.imported_design and cohort.imported_design.simulated:
            return True
        models = self.models(cohort)
        if self.settings.literature.simulated or any(each.simulated for each in models.values()):
            return True
        # A plain address may lead to the simulator. A rehearsal that is over leaves no mark.
        return self.ledger.calls.any_simulated() and self.store.any_simulated(models)


def read_settings(folder: StudyFolder) -> Settings:
    folder.check()
    return load_yaml(folder.settings, Settings, lambda each: review_settings(each, folder))


def read_secrets(folder: StudyFolder) -> dict[str, str]:
    """The environment, which wins, over the study's `.env`."""
    text = decode(read_saved(folder.secrets), folder.secrets) if folder.secrets.is_file() else ""
    saved = dotenv_values(stream=StringIO(text), interpolate=False)
    return {name: value for name, value in [*saved.items(), *os.environ.items()] if value}


@contextmanager
def open_study(root: Path, connection: duckdb.DuckDBPyConnection | None = None) -> Iterator[Study]:
    """Opens the study in `root`, querying its tables through `connection` if one is given."""
    folder = StudyFolder(root.resolve())
    settings, secrets = read_settings(folder), read_secrets(folder)
    folder.mark_format()
    with ExitStack() as stack:
        ledger = stack.enter_context(open_ledger(folder, settings, secrets))
        yield Study(
            folder=folder,
            settings=settings,
            secrets=secrets,
            prompts=Prompts(folder.prompts, settings.literature.field),
            ledger=ledger,
            records=ledger.records,
            store=Store(folder.tables, connection or stack.enter_context(duckdb.connect())),
            attempts=Attempts(folder.attempts),
        )
