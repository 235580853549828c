"""The results of a cohort that has been run, for commands that read them."""

from assets.catalogue import PIPELINE
from hypocast.errors import InputError
from hypocast.pipeline.steps import Node
from hypocast.pipeline.survey import Survey
from hypocast.results import Results
from hypocast.statistics.estimate import STATISTICS
from hypocast.storage.partitions import Partition
from hypocast.study.cohorts import Cohort
from hypocast.study.results import cohort_results
from hypocast.study.study import Study


def finished_results(study: Study, cohort: Cohort) -> Results:
    if not cohort.has_answer_keys:
        raise InputError(f"Cohort {cohort.name} is a lab's own list, so it has no outcomes.")
    survey = Survey(PIPELINE, study)
    node = Node(PIPELINE.maker(STATISTICS.name), Partition(cohort.name))
    if obstacle := survey.obstacle(node):
        raise InputError(f"Cohort {cohort.name} is not finished: {obstacle}. Run `hypocast run`.")
    return cohort_results(study, cohort, survey.inputs(node))
