"""An export's SHA-256 checksums, in the form that `sha256sum -c` reads."""

import hashlib
import re
from pathlib import Path

from hypocast.errors import InputError

CHECKSUMS_FILE = "SHA256SUMS"

_LINE = re.compile(r"([0-9a-f]{64})  (.+)")
# What a file manager leaves behind by showing a folder.
_LITTER = re.compile(r"\.DS_Store|Thumbs\.db|desktop\.ini|\._.*")
_MOST_NAMED = 20


def write_checksums(folder: Path) -> str:
    """Gives the checksum of the list itself, which vouches for the whole export."""
    lines = (f"{_checksum(path)}  {name}\n" for name, path in _files(folder).items())
    (folder / CHECKSUMS_FILE).write_bytes("".join(lines).encode())
    return _checksum(folder / CHECKSUMS_FILE)


def verify_export(folder: Path) -> int:
    """Gives the number of files checked. InputError names those changed, missing or added."""
    listed, present = _listed(folder), _files(folder)
    problems = {
        "Changed": [n for n in listed if n in present and _checksum(present[n]) != listed[n]],
        "Missing": [name for name in listed if name not in present],
        "Added": [name for name in present if name not in listed],
    }
    if found := [f"{kind}: {_some(names)}" for kind, names in problems.items() if names]:
        raise InputError("\n".join([f"{folder} is not as it was exported.", *found]))
    return len(listed)


def _listed(folder: Path) -> dict[str, str]:
    path = folder / CHECKSUMS_FILE
    if not path.is_file():
        raise InputError(
            f"There is no {CHECKSUMS_FILE} in {folder}. Give a folder that `hypocast export` wrote."
        )
    listed = {}
    lines = path.read_bytes().decode(errors="replace").removesuffix("\n").split("\n")
    for number, line in enumerate(lines, 1):
        if not (match := _LINE.fullmatch(line.removesuffix("\r"))):
            raise InputError(f"{path} was changed: line {number} is not a checksum and a name.")
        listed[match[2]] = match[1]
    return listed


def _files(folder: Path) -> dict[str, Path]:
    """Only these are ever opened, so a name in the list cannot lead out of the folder."""
    found = (p for p in folder.rglob("*") if p.is_file() and not _LITTER.fullmatch(p.name))
    named = {path.relative_to(folder).as_posix(): path for path in found}
    return {name: named[name] for name in sorted(named) if name != CHECKSUMS_FILE}


def _checksum(path: Path) -> str:
    # Not `file_digest`, whose cache trusts a file's size and time.
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _some(names: list[str]) -> str:
    rest = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + rest
