"""Who takes part in a cohort, and who may be asked about what."""

from hypocast.judging.panels import Panels, frozen_judges, panels_for
from hypocast.settings.study import Settings
from hypocast.storage.partitions import Partition
from hypocast.study.cohorts import Cohort, Role
from hypocast.study.study import Study


def members(study: Study, cohort: Cohort, role: Role) -> tuple[str, ...]:
    """Everyone with a partition in this role: those in `roles`, and those who came with it."""
    return tuple(dict.fromkeys((*cohort.supplied_by(role), *_askable(study, cohort, role))))


def asked_about(study: Study, partition: Partition, role: Role) -> list[str]:
    """The generators whose hypotheses this judge or predictor is asked about."""
    cohort = study.cohort(partition.cohort)
    generators = members(study, cohort, "generator")
    return [each for each in generators if _may_ask(study, cohort, role, partition.model, each)]


def seats(study: Study, cohort: Cohort) -> int:
    """One cohort has one number of deciding judges, whoever joins it later."""
    if cohort.imported_design:
        return cohort.imported_design.deciding
    frozen = frozen_judges(study.records, cohort.name).values()
    return next(map(len, frozen), study.settings.judging.deciding)


def cohort_panels(study: Study, cohort: Cohort) -> Panels:
    generators = members(study, cohort, "generator")
    design, judging = cohort.imported_design, study.settings.judging
    changes = {
        "deciding": seats(study, cohort),
        "versions": {} if cohort.sealed else judging.versions,
    }
    settings = study.settings.model_copy(update={"judging": judging.model_copy(update=changes)})
    panels = panels_for(study.records, settings, cohort.name, generators, study.models(cohort))
    for version, brought in design.panel_versions.items() if design else ():
        panels[version] = panels.get(version, {}) | brought
    return panels


def _may_ask(study: Study, cohort: Cohort, role: Role, model: str, generator: str) -> bool:
    # What was missing from an imported study stays a gap: a later answer would not be its own.
    if model in cohort.supplied_by(role) and generator in cohort.supplied_by("generator"):
        return False
    if role == "judge" and not cohort.sealed and model not in study.settings.roles.judges:
        deciding = frozen_judges(study.records, cohort.name).get(generator, ())
        return model in deciding and model in study.settings.models
    return model in _askable(study, cohort, role)


def methods(study: Study, cohort: Cohort) -> tuple[str, ...]:
    """A lab's open questions need one set of proposals, not a comparison of schemes."""
    return study.settings.methods[:1] if cohort.origin == "shortlist" else study.settings.methods


def cohort_methods(study: Study, cohort: Cohort, generator: str) -> tuple[str, ...]:
    """The methods that a generator's hypotheses have, supplied or asked for."""
    if cohort.added and generator in cohort.supplied_by("generator"):
        return cohort.added.methods
    return methods(study, cohort)


def models_in_roles(settings: Settings) -> list[str]:
    """Those that may be called."""
    holders = ([each] if isinstance(each, str) else each or () for _, each in settings.roles)
    names = dict.fromkeys(name for each in holders for name in each)
    return [name for name in names if not settings.models[name].retired]


def identity(study: Study, model: str | None) -> object:
    """All of a model's entry that can change a table, for fingerprints."""
    entry = study.settings.models.get(model or "")
    if entry is None:
        return None
    fields = {"vendor", "api", "id", "cutoff", "effort", "max_tokens", "repeats", "retired"}
    return {
        **entry.model_dump(include=fields),
        "attempts": study.settings.attempts,
        "simulator_seed": study.settings.simulator.seed if entry.simulated else None,
    }


def _askable(study: Study, cohort: Cohort, role: Role) -> tuple[str, ...]:
    roles, rule = study.settings.roles, study.settings.selection
    if cohort.sealed:
        return ()
    if role == "generator":
        only_own = cohort.origin == "shortlist" and not (
            cohort.added and cohort.added.open_questions
        )
        return () if only_own else roles.generators
    if role == "predictor" and cohort.origin == "shortlist":
        voters = (rule.gate, *rule.panel) if rule else ()
        return tuple(name for name in roles.predictors if name in voters)
    if role == "predictor":
        return roles.predictors
    if not cohort.has_answer_keys:
        return ()
    # A judge who decides a cohort's outcomes stays with it, even when `roles` moves on.
    frozen, known = frozen_judges(study.records, cohort.name), study.models(cohort)
    panels = (frozen.get(generator, ()) for generator in members(study, cohort, "generator"))
    return (*roles.judges, *(judge for panel in panels for judge in panel if judge in known))
