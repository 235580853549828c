"""Which tasks have been forecast, and so may have been looked at when a rule was chosen.

It is kept by content as well as by name, since cohorts and models can be renamed.
"""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass

from hypocast.cohort.admissions import admissions
from hypocast.digests import digest
from hypocast.errors import InputError
from hypocast.generation.tables import Hypothesis
from hypocast.settings.protocol import ChosenOn
from hypocast.study.cohorts import Cohort
from hypocast.study.roles import identity, members
from hypocast.study.study import Study

_EXPOSURE = "exposure"


@dataclass(frozen=True)
class Exposure:
    cohort: str
    generator: str
    model_id: str
    entry: str
    """A digest of the generator's entry."""
    subjects: Sequence[str]
    """The tasks and their papers."""
    simulated: bool


def record_exposure(study: Study, cohort: Cohort, hypotheses: Iterable[Hypothesis]) -> None:
    """Call it before the hypotheses' first forecast is asked for."""
    tasks: dict[str, set[str]] = {}
    for hypothesis in hypotheses:
        tasks.setdefault(hypothesis.generator, set()).add(hypothesis.task_id)
    admitted = admissions(study.records, cohort.name, study.rehearsal).values()
    papers = {admission.wording.task_id: admission.paper_id for admission in admitted}
    for generator, own in tasks.items():
        model = study.models(cohort)[generator]
        exposure = Exposure(
            cohort.name,
            generator,
            model.id,
            digest(identity(study, generator)),
            sorted(own | {papers[task] for task in own & papers.keys()}),
            model.simulated,
        )
        study.records.once(_EXPOSURE, cohort.name, digest(exposure), asdict(exposure))


def exposures(study: Study, *, before: int | None = None) -> list[Exposure]:
    """`before` is a record's place in the ledger. A rehearsal exposes nothing to a real study."""
    records = (r for r in study.records.list(_EXPOSURE) if before is None or r.seq < before)
    found = (Exposure(**record.body) for record in records)
    rehearsing = any(model.simulated for model in study.settings.models.values())
    return [each for each in found if rehearsing or not each.simulated]


def as_chosen_on(seen: Iterable[Exposure]) -> list[ChosenOn]:
    generators: dict[str, set[str]] = {}
    for each in seen:
        generators.setdefault(each.cohort, set()).add(each.generator)
    return [
        ChosenOn(cohort=name, generators=tuple(sorted(generators[name])))
        for name in sorted(generators)
    ]


def under_present_names(study: Study, cohort: Cohort, data: Sequence[ChosenOn]) -> list[ChosenOn]:
    """The part of these data that the cohort holds under another cohort's or generator's name."""
    known, models = exposures(study), study.models(cohort)
    own = {subject for each in known if each.cohort == cohort.name for subject in each.subjects}
    shared = [
        each
        for each in known
        for named in data
        if each.cohort == named.cohort and each.generator in (named.generators or [each.generator])
        if not own.isdisjoint(each.subjects)
    ]
    ids = {each.model_id for each in shared}
    same = {name for name in members(study, cohort, "generator") if models[name].id in ids}
    if all(each.cohort == cohort.name for each in shared):
        same -= {each.generator for each in shared}
        if not same:
            return []
    generators = same or {each.generator for each in shared}
    return [ChosenOn(cohort=cohort.name, generators=tuple(sorted(generators)))]


def refuse_renamed_generator(study: Study, cohort: Cohort, generator: str) -> None:
    """Its answers would replay as new hypotheses, with new coins and a newly chosen panel."""
    own = [each for each in exposures(study) if each.cohort == cohort.name]
    if study.settings.models[generator].repeats or any(e.generator == generator for e in own):
        return
    entry = digest(identity(study, generator))
    if former := next((each.generator for each in own if each.entry == entry), None):
        raise InputError(
            f"`{generator}` is the model that cohort {cohort.name} knows as `{former}`. Its coins "
            f"and judges were frozen under that name, so keep it: rename the entry to `{former}`."
        )
