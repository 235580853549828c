"""From a page's parts to its files."""

import base64
import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from hypocast.report import numbers, table_files
from hypocast.report.exhibits import Figure, Section, Statement, Table

PAGE_FILE = "report.html"
_TEMPLATES = Path(__file__).parent / "templates"


@dataclass(frozen=True, kw_only=True)
class Page:
    template: str
    title: str
    simulated: bool
    missing: Sequence[str]
    summary: str = ""
    findings: Sequence[Statement] = ()
    headline: Table | None = None
    limits: Sequence[Statement] = ()
    sections: Sequence[Section]
    skipped: Mapping[str, str]
    values: Mapping[str, object] = field(default_factory=dict)
    """What only this page's template uses."""

    @property
    def tables(self) -> list[Table]:
        return [e for section in self.sections for e in section.present if isinstance(e, Table)]

    @property
    def figures(self) -> list[Figure]:
        return [e for section in self.sections for e in section.present if isinstance(e, Figure)]


def svg_address(figure: Figure) -> str:
    """As an image, a figure can run no script and shares no id with another."""
    return "data:image/svg+xml;base64," + base64.b64encode(figure.svg).decode()


def render_page(page: Page) -> dict[str, bytes]:
    files = {PAGE_FILE: _html(page).encode(errors="replace")}
    for table in filter(None, [page.headline, *page.tables]):
        if table.rows:
            for suffix, write in (("csv", table_files.as_csv), ("md", table_files.as_markdown)):
                files[f"tables/{table.name}.{suffix}"] = write(table, simulated=page.simulated)
    return files | {f"figures/{figure.name}.svg": figure.svg for figure in page.figures}


def _read(name: str) -> str:
    return (_TEMPLATES / name).read_text(encoding="utf-8")


def _html(page: Page) -> str:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    environment.filters |= {"counted": numbers.counted, "listed": numbers.listed}
    environment.globals |= {"plain_text": table_files.plain_text, "svg_address": svg_address}
    script, style = _read("printing.js") + _read("browser.js"), _read("report.css")
    return environment.get_template(page.template).render(
        page=page,
        sections=[section for section in page.sections if section.present],
        table_numbers={table.name: at for at, table in enumerate(page.tables, 1)},
        figure_numbers={figure.name: at for at, figure in enumerate(page.figures, 1)},
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        style=Markup(style),
        warning=table_files.SIMULATED_WARNING,
        version=version("hypocast"),
        **page.values,
    )
