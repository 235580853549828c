"""A study's cohorts: those in `study.yaml`, and those that a command or schedule added."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from hypocast.errors import InputError
from hypocast.ledger.records import Records
from hypocast.results.design import Design
from hypocast.settings.base import UNKNOWN_ID, Section, Slug, check_slug
from hypocast.settings.cohorts import CohortSettings
from hypocast.settings.models import ModelSettings
from hypocast.settings.study import Settings
from hypocast.storage.schema import Row, Table

Origin = Literal["papers", "tasks_file", "shortlist", "import"]
Role = Literal["generator", "judge", "predictor"]

_ADDED_COHORT = "cohort"
_SUPPLIED_ROWS = "supplied_rows"
_BACKFILL = "backfill"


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
    open_questions: bool = False
    """Whether a lab gave questions for which the generators are to propose hypotheses."""
    design: Design | None = None
    """How an imported cohort was run, with the rules that were frozen there."""


@dataclass(frozen=True)
class Cohort:
    name: str
    origin: Origin
    settings: CohortSettings
    added: AddedCohort | None = None
    sealed: bool = False
    """An imported cohort to which the study adds no models, rules or panels of its own."""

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
        if not each.edits
    }
    edits = {name: each.edits for name, each in settings.cohorts.items() if each.edits}
    for record in records.list(_ADDED_COHORT):
        added = AddedCohort.model_validate(record.body)
        if record.scope in cohorts:
            raise InputError(
                f"study.yaml names a cohort {record.scope!r}, but the study already has one of "
                f"that name (origin: {added.origin}). Rename the one in study.yaml."
            )
        refuse_other_models(settings, record.scope, added)
        sealed = added.origin == "import" and not backfill_choice(records, record.scope)
        changes = edits.pop(record.scope, {}) if added.origin == "papers" else {}
        edited = added.settings.model_copy(update=changes)
        cohorts[record.scope] = Cohort(record.scope, added.origin, edited, added, sealed)
    if edits:
        raise InputError(f"study.yaml changes a monthly cohort {min(edits)} that does not exist.")
    return cohorts


def refuse_other_models(settings: Settings, cohort: str, added: AddedCohort) -> None:
    """One name for two models would mix their answers."""
    entries = {name.casefold(): name for name in settings.models}
    for name, brought in added.models.items():
        if (own_name := entries.get(name.casefold())) is None:
            continue
        own = settings.models[own_name]
        same_id = brought.id in (UNKNOWN_ID, own.id)
        if not (
            own_name == name and same_id and brought.vendor.casefold() == own.vendor.casefold()
        ):
            raise InputError(
                f"In cohort {cohort}, `{name}` is {brought.id} from {brought.vendor}, but in "
                f"study.yaml `{own_name}` is {own.id} from {own.vendor}. If they are one model, "
                "make the name, `vendor` and `id` agree. If not, rename the entry of `models`."
            )


def backfill_choice(records: Records, cohort: str) -> bool | None:
    """Whether the study's own models take part in an imported cohort; None until it is said."""
    choices = records.list(_BACKFILL, cohort)
    return bool(choices[-1].body["wanted"]) if choices else None


def choose_backfill(records: Records, cohort: str, wanted: bool) -> None:
    if backfill_choice(records, cohort) != wanted:
        records.append(_BACKFILL, cohort, {"wanted": wanted})


def refuse_taken_name(cohorts: Iterable[str], name: str) -> None:
    """Names become file names, so letter case does not tell two apart."""
    try:
        check_slug(name)
    except ValueError as error:
        raise InputError(f"{error}. Name the cohort with --name.") from None
    if name.casefold() in map(str.casefold, cohorts):
        raise InputError(f"The study has another cohort named `{name}`. Name this one with --name.")


def made_from(cohorts: Mapping[str, Cohort], source: str) -> Cohort | None:
    return next((c for c in cohorts.values() if c.added and c.added.source == source), None)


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
