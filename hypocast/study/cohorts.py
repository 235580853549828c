"""A study's cohorts: those in `study.yaml`, and those that a command or schedule added."""

from dataclasses import dataclass
from typing import Any, Literal

from hypocast.errors import InputError
from hypocast.ledger.records import Records
from hypocast.results.design import Design
from hypocast.settings.base import Section, Slug
from hypocast.settings.cohorts import CohortSettings
from hypocast.settings.models import ModelSettings
from hypocast.settings.study import Settings
from hypocast.storage.schema import Row, Table

Origin = Literal["papers", "tasks_file", "shortlist", "import"]
Role = Literal["generator", "judge", "predictor"]

_ADDED_COHORT = "cohort"
_SUPPLIED_ROWS = "supplied_rows"


class AddedCohort(Section):
    """A cohort as the ledger keeps it."""

    origin: Origin
    settings: CohortSettings = CohortSettings()
    source: str = ""
    """A digest of what it was made from, so that adding it twice adds nothing."""
    supplied_by: dict[Role, tuple[Slug, ...]] = {}
    """Whose rows came with it and are never asked for."""
    models: dict[Slug, ModelSettings] = {}
    """What is known of those models, for when `study.yaml` does not list them."""
    methods: tuple[str, ...] = ()
    """The methods of the hypotheses that came with it."""
    design: Design | None = None
    """How an imported cohort was run, with the rules that were frozen there."""


@dataclass(frozen=True)
class Cohort:
    name: str
    origin: Origin
    settings: CohortSettings
    added: AddedCohort | None = None

    @property
    def has_answer_keys(self) -> bool:
        return self.origin != "shortlist"

    @property
    def is_supplied(self) -> bool:
        """Whether its tasks are rows in the ledger, rather than read from papers or a file."""
        return self.origin in ("shortlist", "import")

    @property
    def imported_design(self) -> Design | None:
        return self.added.design if self.added else None

    def supplied_by(self, role: Role) -> tuple[str, ...]:
        return self.added.supplied_by.get(role, ()) if self.added else ()


def list_cohorts(settings: Settings, records: Records) -> dict[str, Cohort]:
    cohorts = {
        name: Cohort(name, "tasks_file" if each.tasks_file else "papers", each)
        for name, each in settings.cohorts.items()
    }
    for record in records.list(_ADDED_COHORT):
        added = AddedCohort.model_validate(record.body)
        if record.scope in cohorts:
            raise InputError(
                f"study.yaml names a cohort {record.scope!r}, but the study already has one of "
                f"that name (origin: {added.origin}). Rename the one in study.yaml."
            )
        cohorts[record.scope] = Cohort(record.scope, added.origin, added.settings, added)
    return cohorts


def add_cohort(
    records: Records, name: str, added: AddedCohort, rows: dict[Table[Any], list[Any]]
) -> None:
    """Call it inside a ledger transaction, so that a cohort is never there without its rows."""
    bodies = {table.name: {"rows": table.to_plain(each)} for table, each in rows.items()}
    records.once_each(_SUPPLIED_ROWS, name, bodies)
    records.once(_ADDED_COHORT, name, "", added.model_dump(mode="json", exclude_defaults=True))


def supplied_rows(records: Records, cohort: Cohort, table: Table[Row]) -> list[Row]:
    record = records.get(_SUPPLIED_ROWS, cohort.name, table.name) if cohort.is_supplied else None
    return table.from_plain(record.body["rows"]) if record else []
