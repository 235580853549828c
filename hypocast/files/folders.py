"""Writing a new folder so that it appears whole or not at all."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hypocast.errors import InputError


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """Gives a temporary folder to fill. `path` must be absent or empty: nothing is overwritten."""
    _refuse_used(path)
    # An empty folder may be a mounted disk or the current folder, so it is filled, not replaced.
    inside = path.is_dir()
    aside = (path if inside else path.parent) / f".unfinished-{uuid.uuid4().hex[:12]}"
    aside.mkdir(parents=True)
    try:
        yield aside
        _refuse_used(path, but=aside)
        if inside:
            for each in list(aside.iterdir()):
                each.rename(path / each.name)
        else:
            aside.rename(path)
    finally:
        shutil.rmtree(aside, ignore_errors=True)


def _refuse_used(path: Path, but: Path | None = None) -> None:
    if path.exists() and not path.is_dir():
        raise InputError(f"{path} is a file. Name a new or empty folder.")
    if path.is_dir() and (found := min((p for p in path.iterdir() if p != but), default=None)):
        raise InputError(
            f"{path} is not empty (it holds {found.name}), and was left as it is. Name a new or "
            "empty folder."
        )
