"""One partition as one Dagster run, in this process."""

import os
from pathlib import Path

from assets.catalogue import PIPELINE
from assets.partitions import keys_by_dimension, partition_key
from assets.processes import PROCESS_TAG, this_process
from assets.staleness import observe_settings
from dagster_project.failures import step_failure
from dagster_project.instance import open_instance
from dagster_project.jobs import step_jobs
from hypocast.pipeline.steps import Node
from hypocast.storage.partitions import Partition
from hypocast.study.folder import STUDY_VARIABLE, StudyFolder
from hypocast.study.study import open_study

_QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


def materialize(root: Path, step: str, partition: Partition) -> str | None:
    """Says why the run failed, if it did."""
    os.environ[STUDY_VARIABLE] = str(root)
    node = Node(PIPELINE.maker(step), partition)
    with open_instance(StudyFolder(root)) as instance:
        for dimension, keys in keys_by_dimension([node]).items():
            if not instance.has_dynamic_partition(dimension, keys[0]):
                instance.add_dynamic_partitions(dimension, keys)
        if node.step.pays:
            with open_study(root) as study:
                observe_settings(instance, study, node)
        result = step_jobs()[step].execute_in_process(
            run_config=_QUIET,
            instance=instance,
            partition_key=partition_key(node),
            tags={PROCESS_TAG: this_process()},
            raise_on_error=False,
        )
    if result.success:
        return None
    for event in result.get_step_failure_events():
        if why := step_failure(event):
            return why
    return f"Run {result.run_id} failed. `hypocast ui` shows its log."
