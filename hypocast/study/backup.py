"""A copy of all that a study cannot recompute, which is itself a study folder."""

import json
import os
import shutil
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from ruamel.yaml import YAML
from ruamel.yaml.tokens import ScalarToken

from hypocast.digests import digest
from hypocast.errors import InputError
from hypocast.files.decoding import decode
from hypocast.files.folders import new_folder
from hypocast.files.opening import read_saved
from hypocast.ledger.ledger import LEDGER_FILE
from hypocast.settings.study import Settings
from hypocast.study.folder import StudyFolder
from hypocast.study.study import Study, read_settings

_OUTSIDE = "outside"


@dataclass(frozen=True)
class Backup:
    rows: Mapping[str, int]
    """Of each of the ledger's tables."""
    moved: Mapping[str, str]
    """Where each input from outside the study's folder now lies. The copied settings say so."""
    missing: list[str]
    """Inputs that the settings name and that are not there."""


def back_up_study(study: Study, out: Path) -> Backup:
    """Safe during a run. `out` appears whole or not at all, and never holds `.env`."""
    source = study.folder
    names = list(dict.fromkeys(_inputs(study.settings)))
    missing = [name for name in names if not (source.root / name).exists()]
    moved = {name: _new_place(name) for name in names if name not in missing and _is_outside(name)}
    # Listed before the copy begins, since it may lie inside one of these folders.
    files = [
        pair
        for name in (source.format.name, source.prompts.name, *names)
        for pair in _files(source, source.root / name, Path(moved.get(name, name)))
    ]
    with new_folder(out) as folder:
        for original, place in files:
            (folder / place).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(original, folder / place)
        copy = StudyFolder(folder)
        _copy_settings(source, copy, moved)
        if set(_inputs(read_settings(copy))) != {moved.get(name, name) for name in names}:
            raise InputError(f"{source.settings} changed while it was copied. Back up again.")
        (folder / ".gitignore").write_text(f"{source.secrets.name}\n")
        rows = study.ledger.backup(folder / LEDGER_FILE)
    return Backup(rows, moved, missing)


def _inputs(settings: Settings) -> Iterator[str]:
    for cohort in settings.cohorts.values():
        yield from filter(None, (*cohort.papers, cohort.tasks_file, *cohort.full_texts))
    if settings.originality and settings.originality.keywords_file:
        yield settings.originality.keywords_file


def _is_outside(name: str) -> bool:
    return Path(name).is_absolute() or os.pardir in Path(name).parts


def _new_place(name: str) -> str:
    """Tables quote a file's name, so it stays; a folder of its own keeps namesakes apart."""
    return f"{_OUTSIDE}/{digest(name)[:8]}/{Path(name).name.replace(os.pardir, 'folder')}"


def _files(study: StudyFolder, path: Path, place: Path) -> Iterator[tuple[Path, Path]]:
    """Each file under `path`, with its place in the copy."""
    made = (study.tables, study.attempts, study.reports, study.views, study.dagster_home)
    if path.resolve() in (*made, study.secrets) or path.name.startswith((".env", LEDGER_FILE)):
        return
    if path.is_file():
        yield path, place
    elif path.is_dir():
        for each in sorted(path.iterdir()):
            if not each.name.startswith("."):
                yield from _files(study, each, place / each.name)


def _copy_settings(source: StudyFolder, copy: StudyFolder, moved: Mapping[str, str]) -> None:
    """Only the moved paths change; comments and layout stay."""
    if not moved:
        shutil.copyfile(source.settings, copy.settings)
        return
    text = decode(read_saved(source.settings), source.settings)
    for token in reversed(list(YAML(typ="safe", pure=True).scan(text))):
        if isinstance(token, ScalarToken) and token.value in moved:
            start, end = token.start_mark.index, token.end_mark.index
            text = text[:start] + json.dumps(moved[token.value], ensure_ascii=False) + text[end:]
    copy.settings.write_text(text, encoding="utf-8")
