"""Collecting a report's context from a study."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from hypocast.cohort.tables import COHORT_LOG
from hypocast.follow_up.rounds import get_round
from hypocast.follow_up.tables import FOLLOW_UP_STATISTICS
from hypocast.generation.schemes import load_scheme
from hypocast.literature.preprints.checks import PREPRINT_CHECKS
from hypocast.pipeline.steps import Node, Step
from hypocast.pipeline.work import Inputs
from hypocast.prompts.library import BUILT_IN
from hypocast.report.context import CheckNote, Context, FollowUp, Procedure
from hypocast.settings.models import ModelSettings
from hypocast.study.cohorts import Cohort
from hypocast.study.overlap import role_overlaps
from hypocast.study.study import Study

_LITERATURE = {"field", "query", "journals", "min_abstract_chars"}


def cohort_context(study: Study, cohort: Cohort, inputs: Inputs, steps: Iterable[Step]) -> Context:
    """`steps` are those whose checks the report tells of."""
    answers: dict[str, Counter[str]] = defaultdict(Counter)
    for check in inputs.read(PREPRINT_CHECKS, cohort.name):
        answers[check.source][check.status] += 1
    return Context(
        procedure=procedure(study, cohort),
        log=inputs.read(COHORT_LOG, cohort.name),
        preprint_answers=dict(answers),
        overlaps=role_overlaps(study, cohort),
        checks=list(check_notes(study, cohort, steps)),
        follow_up=latest_follow_up(study, inputs, cohort.name),
        spend=study.ledger.calls.spend(cohort.name),
        missing=inputs.left_out,
    )


def procedure(study: Study, cohort: Cohort) -> Procedure:
    settings, prompts = study.settings, study.prompts
    files = {name: prompts.file(name) for name in sorted(prompts.sources)}
    return Procedure(
        origin=cohort.origin,
        cohort=cohort.settings,
        literature=settings.literature.model_dump(include=_LITERATURE)
        | {"simulated": settings.literature.simulated},
        task_writer=settings.roles.task_writer,
        leak_reviewer=settings.roles.leak_reviewer,
        copied_words=settings.task_writing.copied_words,
        generation=settings.generation,
        stages={method: len(load_scheme(prompts, method).stages) for method in settings.methods},
        judging=settings.judging,
        forecasts=settings.forecasts,
        attempts=settings.attempts,
        exceptions={n: said for n, m in settings.models.items() if (said := _exception(m))},
        own_prompts=[name for name, path in files.items() if path != BUILT_IN / name],
    )


def _exception(model: ModelSettings) -> str:
    effort = "no effort setting" if model.effort == "omit" else f"{model.effort} effort"
    tokens = model.max_tokens and f"at most {model.max_tokens:,} tokens"
    return " and ".join(filter(None, [model.effort and effort, tokens or None]))


def check_notes(study: Study, cohort: Cohort, steps: Iterable[Step]) -> Iterator[CheckNote]:
    for step in steps:
        for partition in step.scope.partitions(study):
            if partition.cohort != cohort.name or not step.enabled(study, partition):
                continue
            last, name = study.attempts.last(step.name, partition), str(Node(step, partition))
            for check in last.checks if last else ():
                if check.status in ("warned", "not_verifiable"):
                    yield CheckNote(name, check.name, check.status == "warned", check.message)


def latest_follow_up(study: Study, inputs: Inputs, cohort: str | None = None) -> FollowUp | None:
    """Of one cohort, or of all that are registered."""
    if not (ended := inputs.partitions(FOLLOW_UP_STATISTICS)):
        return None
    rows = inputs.rows(FOLLOW_UP_STATISTICS, max(ended))
    # Several cohorts together have rows with no cohort; a single one has only its own.
    wanted = cohort or min((row.cohort for row in rows), default="")
    if not (own := [row for row in rows if row.cohort == wanted]):
        return None
    return FollowUp(own, get_round(study.records, max(ended).round).day, own[0].final)
