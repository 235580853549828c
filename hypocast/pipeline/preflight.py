"""What must be in place before a run makes its first call."""

from hypocast.errors import InputError
from hypocast.models.access import missing_keys
from hypocast.pipeline.planning import make_plan
from hypocast.pipeline.scheduling import Target
from hypocast.pipeline.steps import Pipeline
from hypocast.selection.freezing import refuse_unknown_origins
from hypocast.study.roles import models_in_roles
from hypocast.study.study import Study


def refuse_unready(pipeline: Pipeline, study: Study, target: Target) -> None:
    """Only models that would be called count: replaying stored answers needs no key."""
    refuse_unknown_origins(study)
    if _problems(study, models_in_roles(study.settings)):
        called = dict.fromkeys(each.model for each in make_plan(pipeline, study, target).calls)
        if problems := _problems(study, list(called)):
            raise InputError("\n".join([*problems, "Nothing was called."]))


def _problems(study: Study, models: list[str]) -> list[str]:
    settings = study.settings
    capped = settings.budget_usd is not None or settings.monthly_budget_usd is not None
    unpriced = [name for name in models if capped and settings.models[name].price is None]
    return [
        *missing_keys(settings, study.secrets, models),
        *(
            f"`{name}` has no `price`, so the budget could not hold. Give it one in study.yaml, "
            "such as `price: {input: 5, output: 25}` in dollars per million tokens, or zeros."
            for name in unpriced
        ),
    ]
