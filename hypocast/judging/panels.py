"""Deciding judges, frozen with a cohort's first outcomes so that no later judge rewrites them."""

from collections.abc import Mapping, Sequence

from hypocast.errors import InputError
from hypocast.judging.majority import available_judges, deciding_judges
from hypocast.ledger.records import Records
from hypocast.settings.base import UNKNOWN_ID
from hypocast.settings.models import ModelSettings
from hypocast.settings.study import Settings

ORIGINAL = "original"

Panels = dict[str, dict[str, tuple[str, ...]]]
"""Deciding judges by version and generator."""

_PANEL = "panel"


def frozen_judges(records: Records, cohort: str) -> dict[str, tuple[str, ...]]:
    """Each generator's deciding judges in the original version."""
    bodies = (record.body for record in records.list(_PANEL, cohort))
    return {b["generator"]: tuple(b["judges"]) for b in bodies if b["version"] == ORIGINAL}


def panels_for(
    records: Records,
    settings: Settings,
    cohort: str,
    generators: Sequence[str],
    models: Mapping[str, ModelSettings],
) -> Panels:
    """The frozen panels, and for generators that have none yet those that would be frozen now."""
    panels: Panels = {}
    for version, judges in {ORIGINAL: settings.roles.judges, **settings.judging.versions}.items():
        panels[version] = {}
        for generator in generators:
            if record := records.get(_PANEL, cohort, f"{version}/{generator}"):
                panel = tuple(record.body["judges"])
                _refuse_changes(cohort, panel, record.body["ids"], models)
                if version != ORIGINAL and not set(panel) <= set(judges):
                    raise InputError(
                        f"`judging.versions.{version}` already has outcomes in cohort {cohort}, "
                        f"decided by {', '.join(panel)}. Give the changed panel a new name."
                    )
            else:
                panel = _choose(settings, models[generator].vendor, judges, models)
            panels[version][generator] = panel
    return panels


def freeze_panels(
    records: Records, cohort: str, panels: Panels, models: Mapping[str, ModelSettings]
) -> None:
    bodies = {
        f"{version}/{generator}": {
            "version": version,
            "generator": generator,
            "judges": list(judges),
            "ids": [_pinned_id(models[judge]) for judge in judges],
        }
        for version, by_generator in panels.items()
        for generator, judges in by_generator.items()
    }
    records.once_each(_PANEL, cohort, bodies)


def _pinned_id(judge: ModelSettings) -> str | None:
    return None if judge.simulated or judge.id == UNKNOWN_ID else judge.id


def _choose(
    settings: Settings, vendor: str, judges: Sequence[str], models: Mapping[str, ModelSettings]
) -> tuple[str, ...]:
    vendors = {judge: models[judge].vendor for judge in judges}
    count, same = settings.judging.deciding, settings.judging.allow_same_vendor
    # A retired judge can score nothing new, so it sits only where no one else can.
    serving = [judge for judge in judges if not models[judge].retired]
    enough = len(available_judges(vendor, serving, vendors, count, same)) == count
    return deciding_judges(vendor, serving if enough else judges, vendors, count, same)


def _refuse_changes(
    cohort: str,
    panel: Sequence[str],
    ids: Sequence[str | None],
    models: Mapping[str, ModelSettings],
) -> None:
    for judge, frozen_id in zip(panel, ids, strict=True):
        if judge not in models:
            raise InputError(
                f"Judge `{judge}` decides outcomes of cohort {cohort}, so its entry must stay in "
                "`models`. Put it back, with `retired: true` if it should not be called again."
            )
        if frozen_id and models[judge].id != frozen_id:
            raise InputError(
                f"Judge `{judge}` decided outcomes of cohort {cohort} as {frozen_id}, and is now "
                f"{models[judge].id}. Restore its id, and add the new version as another entry."
            )
