"""Checks on what a report tells its readers."""

import html
import json
import re
from collections.abc import Iterator
from typing import Any

from hypocast.pipeline.checking import Check, Finding, finding
from hypocast.pipeline.work import Made, Work
from hypocast.report.table_files import SIMULATED
from hypocast.statistics.estimate import STATISTICS
from hypocast.storage.schema import Table

_NUMBER = re.compile(r'<data value="([^"]*)" data-key="([^"]*)">')


def _numbers(made: Made) -> Iterator[tuple[tuple[str, ...], float]]:
    for path, content in made.files.items():
        if path.endswith(".html"):
            for value, key in _NUMBER.findall(content.decode()):
                yield tuple(json.loads(html.unescape(key))), float(value)


def numbers_check(report: Table[Any], *sources: Table[Any]) -> Check:
    def run(work: Work, made: Made) -> Finding:
        known = {
            (STATISTICS.key_of(row), number)
            for table in sources
            for row in work.read(table)
            for number in (row.value, row.p_holm)
        }
        shown = list(_numbers(made))
        return finding(
            (
                f"{' / '.join(filter(None, key))} is shown as {number}, unlike its row."
                for key, number in shown
                if (key, number) not in known
            ),
            otherwise=f"All {len(shown)} estimates on the page are rows of the statistics.",
        )

    return Check(report, "numbers_are_statistics", "Each estimate shown is a stored one.", run)


def simulation_check(report: Table[Any]) -> Check:
    def run(work: Work, made: Made) -> Finding:
        cohorts = [work.cohort] if work.partition.cohort else work.study.cohorts.values()
        if not any(map(work.study.is_simulated, cohorts)):
            return Finding("passed", "Nothing is simulated.")
        return finding(
            (
                f"{path} does not say that it is simulated."
                for path, content in made.files.items()
                if SIMULATED.encode() not in content
            ),
            otherwise=f"All {len(made.files)} files say {SIMULATED}.",
        )

    return Check(report, "simulation_is_marked", "Every simulated file says that it is.", run)
