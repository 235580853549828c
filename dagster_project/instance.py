"""The study's own Dagster instance, which keeps the history of its runs."""

import os
import shutil
import uuid
from contextlib import suppress
from pathlib import Path

import dagster as dg

from dagster_project.cluster.configuration import configure
from hypocast.files.atomic import replacing
from hypocast.study.folder import STUDY_VARIABLE, StudyFolder
from hypocast.study.ledger_home import read_move

_SETTINGS = Path(__file__).with_name("dagster.yaml")


def open_instance(folder: StudyFolder) -> dg.DagsterInstance:
    return dg.DagsterInstance.from_config(str(_prepared_home(folder)))


def enter_instance(folder: StudyFolder) -> None:
    """Sets this process up for Dagster's own programs, which read their environment."""
    home = _prepared_home(folder)
    os.environ.update({STUDY_VARIABLE: str(folder.root), "DAGSTER_HOME": str(home)})
    # Dagster imports from the working directory, where a user may have an `assets` of their own.
    os.chdir(home)


def workspace_file(folder: StudyFolder) -> Path:
    path = folder.dagster_home / "workspace.yaml"
    location = "module_name: dagster_project.definitions, location_name: hypocast"
    with replacing(path) as aside:
        aside.write_text(f"load_from:\n  - python_module: {{{location}}}\n")
    return path


def _prepared_home(folder: StudyFolder) -> Path:
    if move := read_move(folder):
        home = folder.dagster_home / "cluster"
        configure(folder, move, _SETTINGS, home / _SETTINGS.name)
        return home
    if not (folder.dagster_home / _SETTINGS.name).is_file():
        _create(folder.dagster_home)
    return folder.dagster_home


def _create(home: Path) -> None:
    """Made aside and renamed, so that a kill cannot leave databases with half their tables."""
    aside = home.with_name(f".{home.name}.{uuid.uuid4().hex}.tmp")
    try:
        aside.mkdir()
        shutil.copyfile(_SETTINGS, aside / _SETTINGS.name)
        with dg.DagsterInstance.from_config(str(aside)) as instance:
            instance.get_runs_count()
        # If it is there by now, another process made it, or a person did and left out the settings.
        with suppress(OSError):
            aside.rename(home)
        if not (home / _SETTINGS.name).is_file():
            shutil.copyfile(_SETTINGS, home / _SETTINGS.name)
    finally:
        shutil.rmtree(aside, ignore_errors=True)
