"""Each generator's hypotheses."""

from collections import Counter
from dataclasses import replace
from datetime import date

from checks.dates import cutoff_check
from checks.design import TOKENS_MATCH
from checks.requests import call_checks, leak_check
from checks.tables import table_check
from hypocast.cohort.tables import TASKS, Task
from hypocast.generation.generating import Generated, generate
from hypocast.generation.schemes import Scheme, load_scheme
from hypocast.generation.tables import GENERATION_SETS, GENERATION_STAGES, GENERATIONS
from hypocast.models.asking import Asking
from hypocast.pipeline.scopes import BY_GENERATOR
from hypocast.pipeline.steps import Need, Step
from hypocast.pipeline.work import Made, Work
from hypocast.selection.exposure import refuse_renamed_generator
from hypocast.storage.partitions import Partition
from hypocast.study.cohorts import Cohort, supplied_rows
from hypocast.study.roles import identity, methods
from hypocast.study.study import Study


def _schemes(study: Study, cohort: Cohort) -> list[Scheme]:
    return [load_scheme(study.prompts, method) for method in methods(study, cohort)]


def _settings(study: Study, partition: Partition) -> dict[str, object]:
    cohort = study.cohort(partition.cohort)
    if partition.model in cohort.supplied_by("generator"):
        return {"cutoff": study.models(cohort)[partition.model].cutoff}
    schemes = _schemes(study, cohort)
    return {
        "model": identity(study, partition.model),
        "generation": study.settings.generation,
        "methods": {scheme.name: scheme.match_tokens_of for scheme in schemes},
        "prompts": study.prompts.wording(*(name for each in schemes for name in each.templates)),
    }


def _supplied(work: Work) -> Generated:
    records, cohort = work.study.records, work.cohort
    hypotheses = supplied_rows(records, cohort, GENERATIONS)
    sets = supplied_rows(records, cohort, GENERATION_SETS)
    return Generated(
        [each for each in hypotheses if each.generator == work.model],
        [each for each in sets if each.generator == work.model],
    )


def _open_tasks(work: Work) -> list[Task]:
    """A lab's question that came with its own hypotheses is not put to the generators."""
    if work.cohort.origin != "shortlist":
        return work.read(TASKS)
    answered = {h.task_id for h in supplied_rows(work.study.records, work.cohort, GENERATIONS)}
    return [task for task in work.read(TASKS) if task.task_id not in answered]


def _eligible(work: Work) -> list[Task]:
    cutoff = work.settings.models[work.model].cutoff
    return [task for task in _open_tasks(work) if task.is_after(cutoff)]


def _asking(work: Work) -> Asking:
    """A generator that joins an imported cohort gives sets of the size that its rates divide by."""
    size = (work.cohort.imported_design or work.settings.generation).set_size
    generation = work.settings.generation.model_copy(update={"set_size": size})
    return replace(
        work.asking, settings=work.settings.model_copy(update={"generation": generation})
    )


async def _generate(work: Work) -> Made:
    too_old = ""
    if work.model in work.cohort.supplied_by("generator"):
        generated = _supplied(work)
    else:
        refuse_renamed_generator(work.study, work.cohort, work.model)
        tasks = _eligible(work)
        generated = await generate(
            _asking(work), work.model, tasks, _schemes(work.study, work.cohort)
        )
        if count := len(_open_tasks(work)) - len(tasks):
            cutoff = work.settings.models[work.model].cutoff
            too_old = f" Not asked about {count} tasks that were public by its cutoff, {cutoff}."
    ends = Counter(each.status for each in generated.sets if each.status != "complete")
    gaps = "".join(f", {count} {status}" for status, count in sorted(ends.items()))
    return Made(
        {
            GENERATIONS: generated.hypotheses,
            GENERATION_SETS: generated.sets,
            GENERATION_STAGES: generated.stages,
        },
        f"{len(generated.hypotheses)} hypotheses in {len(generated.sets)} sets{gaps}.{too_old}",
    )


def _sets_due(work: Work, made: Made) -> int:
    if work.model in work.cohort.supplied_by("generator"):
        return len(_supplied(work).sets)
    return len(_eligible(work)) * len(methods(work.study, work.cohort))


def _dates_asked(work: Work, made: Made) -> dict[str, date | None]:
    dates = {task.task_id: task.first_public for task in work.read(TASKS)}
    asked = (each for each in made.rows(GENERATION_SETS) if each.status != "retired")
    return {each.task_id: dates.get(each.task_id) for each in asked}


STEPS = (
    Step(
        outputs=(GENERATIONS, GENERATION_SETS, GENERATION_STAGES),
        group="generation",
        scope=BY_GENERATOR,
        needs=(Need(TASKS),),
        settings=_settings,
        build=_generate,
        checks=(
            table_check(
                GENERATIONS, rows=lambda work, made: sum(s.size for s in made.rows(GENERATION_SETS))
            ),
            table_check(GENERATION_SETS, rows=_sets_due),
            table_check(GENERATION_STAGES),
            cutoff_check(GENERATIONS, _dates_asked),
            leak_check(GENERATIONS),
            *call_checks(GENERATIONS),
            TOKENS_MATCH,
        ),
        pays=True,
    ),
)
