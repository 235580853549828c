"""One finished cohort as a folder that anyone can check, analyze and import."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hypocast.claims.tables import CLAIM_LOG
from hypocast.cohort.tables import COHORT_LOG
from hypocast.errors import InputError
from hypocast.exchange import provenance
from hypocast.exchange.checksums import verify_export, write_checksums
from hypocast.exchange.dictionary import data_dictionary
from hypocast.exchange.withholding import strike_secrets
from hypocast.files.folders import new_folder
from hypocast.judging.outcomes import OUTCOMES
from hypocast.literature.papers import PUBMED_CANDIDATES
from hypocast.originality.tables import IDEA_SETS
from hypocast.pipeline.scheduling import Target
from hypocast.pipeline.steps import Node, Pipeline
from hypocast.pipeline.survey import Survey
from hypocast.results import FILES, write_results
from hypocast.results.writing import write_rows
from hypocast.selection.lists import SELECTION_LISTS
from hypocast.statistics.estimate import STATISTICS
from hypocast.statistics.writing import write_statistics
from hypocast.storage.partitions import Partition
from hypocast.storage.schema import Table
from hypocast.study.cohorts import Cohort
from hypocast.study.results import cohort_results
from hypocast.study.study import Study

_REPORT = "report"
_DERIVED: tuple[Table[Any], ...] = (OUTCOMES, SELECTION_LISTS, COHORT_LOG, CLAIM_LOG, IDEA_SETS)
_MOST_NAMED = 5


@dataclass(frozen=True)
class Exported:
    files: int
    checksum: str
    """Of the list of checksums. Publishing it pins every file."""


def export_cohort(
    pipeline: Pipeline,
    study: Study,
    cohort: Cohort,
    out: Path,
    *,
    calls: bool = False,
    abstracts: bool = False,
) -> Exported:
    """`out` appears whole or not at all."""
    survey = Survey(pipeline, study)
    nodes = _finished_nodes(survey, cohort)
    stamps = [survey.stamp(node) for node in nodes]
    with new_folder(out) as folder:
        tables = _write_tables(survey, cohort, folder, abstracts)
        (folder / "DICTIONARY.md").write_bytes(data_dictionary(tables).encode())
        _copy_report(survey, cohort, folder / _REPORT)
        provenance.write_provenance(study, cohort, nodes, folder)
        if calls:
            provenance.write_calls(study, cohort, nodes, folder, abstracts=abstracts)
        if stamps != [survey.stamp(node) for node in nodes]:
            raise InputError(f"A run changed {cohort.name} meanwhile. Export when it has ended.")
        strike_secrets(study, folder)
        checksum = write_checksums(folder)
    return Exported(verify_export(out), checksum)


def _finished_nodes(survey: Survey, cohort: Cohort) -> list[Node]:
    if not cohort.has_answer_keys:
        raise InputError(
            f"Cohort {cohort.name} is a lab's shortlist, which has no outcomes to export. "
            "`hypocast shortlist FILE --out TABLE` writes its votes."
        )
    nodes = Target((cohort.name,), (STATISTICS.name, _REPORT)).nodes(survey)
    if unready := [node for node in nodes if not survey.is_fresh(node)]:
        standings = ((node, survey.standing(node)) for node in unready[:_MOST_NAMED])
        lines = [
            f"{n} is {s.state}" + (f" ({s.reason})." if s.reason else ".") for n, s in standings
        ]
        rest = [f"And {len(unready) - _MOST_NAMED} more."] if len(unready) > _MOST_NAMED else []
        advice = f"Run `hypocast run --cohort {cohort.name}`, then export again."
        raise InputError("\n".join([f"Cohort {cohort.name} is not ready.", *lines, *rest, advice]))
    return nodes


def _write_tables(
    survey: Survey, cohort: Cohort, folder: Path, abstracts: bool
) -> dict[str, Table[Any]]:
    """Gives the tables written, by their file names."""
    study, partition = survey.study, Partition(cohort.name)
    inputs = survey.inputs(Node(survey.pipeline.maker(STATISTICS.name), partition))
    results = cohort_results(study, cohort, inputs)
    write_results(results, folder)
    write_statistics(study.store.read(STATISTICS, partition), folder / f"{STATISTICS.name}.csv")
    tables = {f"{each.name}.csv": each for each in FILES if results.rows_of(each)}
    tables[f"{STATISTICS.name}.csv"] = STATISTICS
    for table in (*_DERIVED, PUBMED_CANDIDATES) if abstracts else _DERIVED:
        nodes = survey.nodes_of(survey.pipeline.maker(table.name))
        parts = (node.partition for node in nodes if node.partition.cohort == cohort.name)
        if found := [row for part in parts for row in study.store.read(table, part)]:
            write_rows(table, found, folder / f"{table.name}.csv")
            tables[f"{table.name}.csv"] = table
    return tables


def _copy_report(survey: Survey, cohort: Cohort, folder: Path) -> None:
    stamp = survey.stamp(Node(survey.pipeline.maker(_REPORT), Partition(cohort.name)))
    files = [survey.study.folder.root / name for name in (stamp.files if stamp else ())]
    for file in files:
        copy = folder / file.relative_to(os.path.commonpath([each.parent for each in files]))
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
