"""Writing a report into a folder that may hold an earlier one, and a person's own files."""

import re
from collections.abc import Mapping
from pathlib import Path

from hypocast.files.atomic import replacing
from hypocast.report.layout import PAGE_FILE

_EXHIBIT = re.compile(rb' id="(table|figure)-([a-z-]+)"')
_SUFFIXES = {"table": (".csv", ".md"), "figure": (".svg",)}


def save_report(files: Mapping[str, bytes], folder: Path) -> None:
    """Removes the earlier report's tables and figures, which would pass for current ones."""
    page = folder / PAGE_FILE
    earlier = {
        f"{kind.decode()}s/{name.decode()}{suffix}"
        for kind, name in _EXHIBIT.findall(page.read_bytes() if page.is_file() else b"")
        for suffix in _SUFFIXES[kind.decode()]
    }
    for path in earlier - files.keys():
        (folder / path).unlink(missing_ok=True)
    for path, content in files.items():
        with replacing(folder / path) as aside:
            aside.write_bytes(content)
