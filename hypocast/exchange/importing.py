"""Making a cohort from a results folder, in one transaction and with no call."""

from dataclasses import dataclass
from pathlib import Path

from hypocast.digests import digest
from hypocast.errors import InputError
from hypocast.exchange.checksums import CHECKSUMS_FILE, verify_export
from hypocast.exchange.fitness import absent_parts, objections
from hypocast.exchange.supplying import cohort_tables
from hypocast.judging.majority import available_judges
from hypocast.judging.panels import ORIGINAL, freeze_panels
from hypocast.results import FILES, Results, read_results, rows
from hypocast.results.design import JudgesByGenerator
from hypocast.settings.base import UNKNOWN_ID
from hypocast.settings.models import ModelSettings
from hypocast.statistics.view import View
from hypocast.study.cohorts import (
    AddedCohort,
    Role,
    add_cohort,
    list_cohorts,
    made_from,
    refuse_other_models,
    refuse_taken_name,
)
from hypocast.study.study import Study


@dataclass(frozen=True)
class Imported:
    cohort: str
    is_new: bool
    results: Results


def import_results(study: Study, folder: Path, name: str | None = None) -> Imported:
    """The cohort is sealed until `choose_backfill` lets the study's own models in."""
    results = _read_checked(folder)
    _refuse(folder, list(absent_parts(results)))
    source = _source(results)
    name = name or results.design.cohort or folder.resolve().name
    panels, tables = _panels(results), cohort_tables(results)
    with study.ledger.transaction():
        cohorts = list_cohorts(study.settings, study.records)
        if earlier := made_from(cohorts, source):
            return Imported(earlier.name, False, results)
        refuse_taken_name(cohorts, name)
        _refuse(folder, objections(results, panels, study.settings, name))
        added = AddedCohort(
            origin="import",
            source=source,
            supplied_by=_roles(results, panels),
            models={each.model: _entry(each) for each in results.models},
            methods=tuple(sorted({each.method for each in results.hypotheses})),
            design=results.design.model_copy(update={"simulated": results.simulated}),
        )
        refuse_other_models(study.settings, name, added)
        add_cohort(study.records, name, added, tables)
        freeze_panels(study.records, name, {ORIGINAL: panels}, added.models)
    return Imported(name, True, results)


def _read_checked(folder: Path) -> Results:
    if (folder / CHECKSUMS_FILE).exists():
        try:
            verify_export(folder)
        except InputError as error:
            raise InputError(
                f"{error}\nNothing was imported. Get an intact copy or, if you made these changes "
                f"yourself, delete {CHECKSUMS_FILE}."
            ) from None
    return read_results(folder)


def _refuse(folder: Path, reasons: list[str]) -> None:
    if reasons:
        raise InputError("\n".join([f"{folder} cannot be imported.", *dict.fromkeys(reasons)]))


def _source(results: Results) -> str:
    """The same however the files were saved or sorted."""
    tables = (each.to_plain(sorted(results.rows_of(each), key=each.key_of)) for each in FILES)
    return digest("import", results.design, *tables)


def _generators(results: Results) -> list[str]:
    hypotheses, sets, ideas = results.hypotheses, results.sets, results.ideas
    return sorted({each.generator for found in (hypotheses, sets, ideas) for each in found})


def _panels(results: Results) -> JudgesByGenerator:
    """The judges who decide in `hypocast analyze`, and any for a generator with no hypothesis."""
    view, design = View(results), results.design
    judges, decided = design.judges or view.scores.judges, view.outcomes.panel
    return {
        generator: decided[generator]
        if generator in decided
        else available_judges(
            view.vendors[generator], judges, view.vendors, design.deciding, design.allow_same_vendor
        )
        for generator in _generators(results)
    }


def _roles(results: Results, panels: JudgesByGenerator) -> dict[Role, tuple[str, ...]]:
    versions = (panels, *results.design.panel_versions.values())
    rated = (results.verdicts, results.idea_ratings, results.hypothesis_ratings)
    judges = {each.judge for found in rated for each in found}
    judges |= {judge for version in versions for panel in version.values() for judge in panel}
    forecast = (results.predictions, results.claim_predictions)
    return {
        "generator": tuple(_generators(results)),
        "judge": tuple(dict.fromkeys([*results.design.judges, *sorted(judges)])),
        "predictor": tuple(sorted({each.predictor for found in forecast for each in found})),
    }


def _entry(model: rows.ModelRow) -> ModelSettings:
    """Retired, so that its wire format, which the folder does not give, is never used."""
    return ModelSettings(
        vendor=model.vendor,
        api="openai-chat",
        id=model.id or UNKNOWN_ID,
        cutoff=model.cutoff,
        retired=True,
    )
