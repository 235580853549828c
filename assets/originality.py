"""Each generator's ideas about keywords."""

from collections import Counter
from dataclasses import replace

from checks.requests import call_checks
from checks.tables import table_check
from hypocast.files.fingerprints import file_digest
from hypocast.generation.schemes import Scheme, load_scheme
from hypocast.originality.assignments import idea_generators
from hypocast.originality.ideas import IDEA_FIELD, IDEA_PROMPTS, chosen_keywords, propose_ideas
from hypocast.originality.tables import (
    IDEA_SETS,
    IDEAS,
    Idea,
)
from hypocast.pipeline.scopes import BY_GENERATOR
from hypocast.pipeline.steps import Step
from hypocast.pipeline.work import Made, Work
from hypocast.prompts.library import Prompts
from hypocast.settings.originality import OriginalitySettings
from hypocast.storage.partitions import Partition
from hypocast.study.cohorts import supplied_rows
from hypocast.study.roles import identity
from hypocast.study.study import Study


def originality_settings(study: Study) -> OriginalitySettings:
    return study.settings.originality or OriginalitySettings()


def _schemes(study: Study) -> list[Scheme]:
    methods = dict.fromkeys(originality_settings(study).methods or study.settings.methods)
    return [load_scheme(study.prompts, method) for method in methods]


def _supplied_ideas(study: Study, partition: Partition) -> list[Idea]:
    ideas = supplied_rows(study.records, study.cohort(partition.cohort), IDEAS)
    return [idea for idea in ideas if idea.generator == partition.model]


def has_ideas(study: Study, partition: Partition) -> bool:
    asked = idea_generators(study, study.cohort(partition.cohort))
    return partition.model in asked or bool(_supplied_ideas(study, partition))


def _idea_settings(study: Study, partition: Partition) -> dict[str, object]:
    if _supplied_ideas(study, partition):
        return {"origin": "import"}
    section, schemes = originality_settings(study), _schemes(study)
    file = section.keywords_file and file_digest(study.folder.root / section.keywords_file)
    templates = (name for scheme in schemes for name in scheme.templates)
    return {
        "model": identity(study, partition.model),
        "generation": study.settings.generation.model_dump(include={"effort", "max_tokens"}),
        "keywords": (section.keywords, section.keywords_file, file),
        "methods": {scheme.name: scheme.match_tokens_of for scheme in schemes},
        "prompts": study.prompts.wording(*IDEA_PROMPTS, *templates),
    }


def _keywords(work: Work) -> list[str]:
    return chosen_keywords(originality_settings(work.study), work.study.folder.root)


async def _propose(work: Work) -> Made:
    if supplied := _supplied_ideas(work.study, work.partition):
        return Made({IDEAS: supplied}, f"{len(supplied)} imported ideas.")
    asking = replace(work.asking, prompts=Prompts(work.study.folder.prompts, IDEA_FIELD))
    keywords = _keywords(work)
    ideas, sets = await propose_ideas(asking, work.model, keywords, _schemes(work.study))
    ends = Counter(each.status for each in sets if each.status != "complete")
    gaps = "".join(f", {count} {status}" for status, count in sorted(ends.items()))
    note = f"{len(ideas)} ideas about {len(keywords)} keywords in {len(sets)} sets{gaps}."
    return Made({IDEAS: ideas, IDEA_SETS: sets}, note)


def _ideas_due(work: Work, made: Made) -> int:
    supplied = _supplied_ideas(work.study, work.partition)
    return len(supplied) + sum(each.size for each in made.rows(IDEA_SETS))


def _sets_due(work: Work, made: Made) -> int:
    if _supplied_ideas(work.study, work.partition):
        return 0
    return len(_keywords(work)) * len(_schemes(work.study))


STEPS = (
    Step(
        outputs=(IDEAS, IDEA_SETS),
        group="originality",
        scope=BY_GENERATOR,
        settings=_idea_settings,
        build=_propose,
        checks=(
            table_check(IDEAS, rows=_ideas_due),
            table_check(IDEA_SETS, rows=_sets_due),
            *call_checks(IDEAS),
        ),
        pays=True,
        enabled=has_ideas,
    ),
)
