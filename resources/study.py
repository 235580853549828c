"""The study that a run or a sensor works on."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import dagster as dg
from dagster_duckdb import DuckDBResource

from hypocast.study.study import Study, open_study


class StudyResource(dg.ConfigurableResource["StudyResource"]):
    """A study folder, with DuckDB over its Parquet files."""

    root: str
    duckdb: DuckDBResource

    @contextmanager
    def open(self) -> Iterator[Study]:
        """Reads `study.yaml` anew, so that an edit needs no reload of the code location."""
        with (
            self.duckdb.get_connection() as connection,
            open_study(Path(self.root), connection) as study,
        ):
            yield study
