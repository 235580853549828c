"""Whether results can become a cohort. The ledger forgets nothing, so this is settled first."""

from collections.abc import Iterator
from datetime import date

from hypocast.judging.panels import ORIGINAL
from hypocast.results import Results, rows
from hypocast.results.design import JudgesByGenerator
from hypocast.settings.base import check_slug
from hypocast.settings.study import Settings

_NEEDED = (rows.MODELS, rows.TASKS, rows.HYPOTHESES, rows.VERDICTS)
_TEXTS = ((rows.TASKS, "question"), (rows.TASKS, "reference"), (rows.HYPOTHESES, "text"))


def absent_parts(results: Results) -> Iterator[str]:
    for table in _NEEDED:
        if not results.rows_of(table):
            yield f"There are no rows of {table.name}.csv."
    for table, column in _TEXTS:
        found = results.rows_of(table)
        if empty := sorted(table.key_of(row)[0] for row in found if not getattr(row, column)):
            yield (
                f"{table.name}.csv has no `{column}` in {len(empty)} of {len(found)} rows, such "
                f"as {empty[0]}. A cohort needs its texts; `hypocast analyze` does without."
            )


def objections(
    results: Results, panels: JudgesByGenerator, settings: Settings, name: str
) -> list[str]:
    return [
        *_unusable_names(results, name),
        *_other_models(results, settings),
        *_unfit_panels(results, panels),
        *_tasks_within_a_cutoff(results, settings),
    ]


def _unusable_names(results: Results, name: str) -> Iterator[str]:
    design = results.design
    names = {
        "models.csv, column `model`": [each.model for each in results.models],
        "models.csv, column `vendor`": [each.vendor for each in results.models],
        "analysis.yaml": [*design.rules, *design.panel_versions],
    }
    for place, found in names.items():
        for each in dict.fromkeys(found):
            try:
                check_slug(each)
            except ValueError as error:
                yield f"{place}: {error}."
    if ORIGINAL in design.panel_versions:
        yield f"analysis.yaml: `{ORIGINAL}` names the first panel. Rename it in `panel_versions`."
    others = {d.cohort.casefold() for r in design.named_rules.values() for d in r.chosen_on or ()}
    if design.cohort and name.casefold() in others - {design.cohort.casefold()}:
        yield (
            f"A rule was chosen on another cohort named `{name}`, which this one would pass for. "
            "Give another --name."
        )


def _other_models(results: Results, settings: Settings) -> Iterator[str]:
    for brought in results.models:
        if (own := settings.models.get(brought.model)) is None:
            continue
        differences = {
            f"has the cutoff {brought.cutoff} in models.csv and {own.cutoff} in study.yaml": (
                brought.cutoff and own.cutoff and brought.cutoff != own.cutoff
            ),
            "is simulated in models.csv and real in study.yaml": (
                brought.simulated and not own.simulated
            ),
        }
        for difference in filter(differences.get, differences):
            yield f"`{brought.model}` {difference}. Make them agree, or rename one of the two."


def _unfit_panels(results: Results, panels: JudgesByGenerator) -> Iterator[str]:
    design = results.design
    vendors = {each.model: each.vendor.casefold() for each in results.models}
    for generator in sorted({each.generator for each in results.hypotheses}):
        if len(panels[generator]) < design.deciding:
            yield (
                f"`{generator}` has {len(panels[generator])} of {design.deciding} deciding judges. "
                "Add their verdicts, or set `deciding` or `allow_same_vendor` in analysis.yaml."
            )
    for version in (panels, *design.panel_versions.values()):
        for generator, judges in version.items():
            if generator not in vendors:
                yield f"analysis.yaml gives judges for `{generator}`, which is not in models.csv."
            elif vendors[generator] in map(vendors.get, judges) and not design.allow_same_vendor:
                yield (
                    f"A judge from the vendor of `{generator}` decides its outcomes. If that is "
                    "meant, set `allow_same_vendor: true` in analysis.yaml."
                )


def _tasks_within_a_cutoff(results: Results, settings: Settings) -> Iterator[str]:
    task_of = {each.hypothesis_id: each.task_id for each in results.hypotheses}
    asked = {
        *((each.generator, each.task_id) for each in results.hypotheses),
        *((each.generator, each.task_id) for each in results.sets if each.status != "retired"),
        *((p.predictor, task_of[p.hypothesis_id]) for p in results.predictions if p.answer),
        *((each.predictor, each.claim_id) for each in results.claim_predictions if each.answer),
    }
    days = {each.task_id: each.first_public for each in results.tasks}
    days |= {each.claim_id: each.first_public for each in results.claims}
    for model in results.models:
        own = settings.models.get(model.model)
        cutoff = model.cutoff or (own.cutoff if own else None) or date.min
        items = (item for name, item in asked if name == model.model)
        if seen := sorted(item for item in items if (days[item] or date.max) <= cutoff):
            yield (
                f"`{model.model}` was asked about {len(seen)} tasks or claims that were public by "
                f"its cutoff, {cutoff}, such as {seen[0]}. Correct the dates, or remove those rows."
            )
