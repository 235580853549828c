"""Who proposes ideas, and which judge rates whose work."""

from hypocast.judging.majority import available_judges
from hypocast.judging.panels import frozen_judges
from hypocast.storage.partitions import Partition
from hypocast.study.cohorts import Cohort
from hypocast.study.roles import asked_about, methods
from hypocast.study.study import Study


def idea_generators(study: Study, cohort: Cohort) -> list[str]:
    """Those who are asked for ideas. A model that came with an imported cohort never is."""
    settings = study.settings.originality
    if settings is None or not settings.keywords or not cohort.has_answer_keys:
        return []
    named = study.settings.roles.generators if settings.generators is None else settings.generators
    return [name for name in named if name not in cohort.supplied_by("generator")]


def rated_generators(study: Study, partition: Partition) -> list[str]:
    """The generators whose work this judge is asked to rate: it is among their deciding judges."""
    settings, cohort = study.settings, study.cohort(partition.cohort)
    if settings.originality is None or partition.model not in settings.models:
        return []
    vendors = {name: model.vendor for name, model in study.models(cohort).items()}
    frozen = frozen_judges(study.records, cohort.name)
    judges = sorted(settings.roles.judges, key=lambda judge: settings.models[judge].retired)
    seats, same_vendor = settings.judging.deciding, settings.judging.allow_same_vendor

    def panel(generator: str) -> tuple[str, ...]:
        return frozen.get(generator) or available_judges(
            vendors[generator], judges, vendors, seats, same_vendor
        )

    return [
        generator
        for generator in sorted(asked_about(study, partition, "judge"))
        if partition.model in panel(generator)[: settings.originality.judges]
    ]


def rated_methods(study: Study, cohort: Cohort) -> tuple[str, ...]:
    """The methods whose hypotheses are rated."""
    settings = study.settings.originality
    if settings is None:
        return ()
    named = settings.hypothesis_methods
    return methods(study, cohort)[:1] if named is None else named
