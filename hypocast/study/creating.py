"""New study folders, from presets."""

import math
from pathlib import Path
from string import Template

from hypocast.errors import InputError
from hypocast.files.atomic import replacing
from hypocast.study.folder import StudyFolder
from hypocast.study.study import read_settings

PRESETS = ("preprint", "local", "demo")
DEMO_FOLDER = Path("demo-study")

_PRESET_FOLDER = Path(__file__).with_name("presets")
_DEMO_TASKS = 50


def create_study(root: Path, preset: str, *, tasks: int = _DEMO_TASKS, seed: int = 0) -> Path:
    """Gives the path of the new `study.yaml`. `tasks` and `seed` size the demo."""
    folder = StudyFolder(root)
    if folder.settings.exists():
        raise InputError(f"{folder.settings} exists already, and was left as it is.")
    text = Template((_PRESET_FOLDER / f"{preset}.yaml").read_text(encoding="utf-8")).substitute(
        tasks=tasks,
        seed=seed,
        keywords=min(2 * tasks, 100),
        papers_per_day=max(2, math.ceil(tasks * 6 / _DEMO_TASKS)),
    )
    with replacing(folder.settings) as aside:
        aside.write_text(text, encoding="utf-8")
    folder.mark_format()
    if not (ignored := root / ".gitignore").exists():
        ignored.write_text(f"{folder.secrets.name}\n")
    return folder.settings


def create_demo(root: Path, tasks: int | None, seed: int | None) -> None:
    """Goes on with a demo that is there already, but never with a study that could spend money."""
    folder = StudyFolder(root)
    if not folder.settings.exists():
        create_study(root, "demo", tasks=tasks or _DEMO_TASKS, seed=seed or 0)
        return
    settings = read_settings(folder)
    if not (settings.wholly_simulated and settings.cohorts):
        raise InputError(f"{root} holds a study that is not a demo. Name another folder.")
    has_tasks = next(iter(settings.cohorts.values())).tasks_wanted
    if tasks not in (None, has_tasks) or seed not in (None, settings.simulator.seed):
        raise InputError(
            f"{root} holds a demo with {has_tasks} tasks and seed {settings.simulator.seed}. Name "
            "another folder, or edit its study.yaml."
        )
