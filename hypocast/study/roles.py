"""Who takes part in a cohort, and who may be asked about what."""

from hypocast.judging.panels import frozen_judges
from hypocast.study.cohorts import Cohort, Role
from hypocast.study.study import Study


def members(study: Study, cohort: Cohort, role: Role) -> tuple[str, ...]:
    """Everyone with a partition in this role: those in `roles`, and those whose rows were supplied."""
    return tuple(dict.fromkeys((*cohort.supplied_by(role), *_askable(study, cohort, role))))


def may_ask(study: Study, cohort: Cohort, role: Role, model: str, generator: str) -> bool:
    """Whether a judge or predictor is asked about a generator. Supplied gaps stay gaps."""
    if model in cohort.supplied_by(role) and generator in cohort.supplied_by("generator"):
        return False
    if role == "judge" and model not in study.settings.roles.judges:
        deciding = frozen_judges(study.records, cohort.name).get(generator, ())
        return model in deciding and model in study.settings.models
    return model in _askable(study, cohort, role)


def methods(study: Study, cohort: Cohort) -> tuple[str, ...]:
    """A lab's open questions need one set of proposals, not a comparison of schemes."""
    return study.settings.methods[:1] if cohort.origin == "shortlist" else study.settings.methods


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
    if role == "generator":
        return roles.generators
    if role == "predictor" and cohort.origin == "shortlist":
        voters = (rule.gate, *rule.panel) if rule else ()
        return tuple(name for name in roles.predictors if name in voters)
    if role == "predictor":
        return roles.predictors
    if not cohort.has_answer_keys:
        return ()
    # A judge who decides a cohort's outcomes stays with it, even when `roles` moves on.
    deciding = frozen_judges(study.records, cohort.name).values()
    return (*roles.judges, *(judge for panel in deciding for judge in panel))
