"""The resources that every job and sensor gets."""

import dagster as dg
from dagster_duckdb import DuckDBResource

from hypocast.study.folder import STUDY_VARIABLE
from resources.outside import LiteratureResource, ModelsResource
from resources.study import StudyResource


def default_resources() -> dict[str, object]:
    # A DuckDB file would have one writer at a time, so each process queries from memory.
    duckdb = DuckDBResource(database=":memory:")
    return {
        # By variable, so that no stored run holds the path of a folder that may be moved.
        "study": StudyResource(root=dg.EnvVar(STUDY_VARIABLE), duckdb=duckdb),
        "models": ModelsResource(),
        "literature": LiteratureResource(),
    }
