"""The tables of the report assets, which list their files."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Annotated, Literal

from hypocast.storage.schema import Table

Kind = Literal["page", "table", "figure"]
_KINDS: dict[str, Kind] = {".html": "page", ".csv": "table", ".md": "table", ".svg": "figure"}


@dataclass(frozen=True, kw_only=True)
class ReportFile:
    """One file of a report."""

    path: Annotated[str, "Where it is, from the study's folder."]
    kind: Annotated[Kind, "What it holds."]


REPORT = Table("report", ReportFile, key=("path",))
STUDY_REPORT = replace(REPORT, name="study_report")


def listing(paths: Iterable[str]) -> list[ReportFile]:
    return [ReportFile(path=path, kind=_KINDS[PurePosixPath(path).suffix]) for path in paths]
