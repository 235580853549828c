"""Finds and fills templates. A file in the study's `prompts/` replaces the one of its name."""

import re
from functools import cache, cached_property
from pathlib import Path

from jinja2 import DictLoader, StrictUndefined, TemplateError, TemplateSyntaxError, meta
from jinja2.sandbox import SandboxedEnvironment

from hypocast.errors import InputError
from hypocast.files.decoding import decode
from hypocast.files.opening import read_saved
from hypocast.settings.loading import nearest

BUILT_IN = Path(__file__).parent / "templates"
SCHEMES = "schemes/"

_TAG_OPENING = re.compile(r"<(?=/?[A-Za-z_]\w*(?:>|\s[^<>]*=[^<>]*>))")


class Prompts:
    def __init__(self, overrides: Path, field: str) -> None:
        self._overrides = overrides
        self._field = field
        self._environment = SandboxedEnvironment(
            loader=DictLoader(self.sources),
            undefined=StrictUndefined,
            finalize=_as_data,
            trim_blocks=True,
            lstrip_blocks=True,
        )

    @cached_property
    def sources(self) -> dict[str, str]:
        """Every template in force, by its path under `prompts/`."""
        built_in, own = _templates_in(BUILT_IN), _templates_in(self._overrides)
        for name in own.keys() - built_in.keys():
            if not name.startswith(SCHEMES):
                raise InputError(
                    f"{self._overrides / name} replaces no prompt. {nearest(name, built_in)}"
                )
        return built_in | own

    def file(self, name: str) -> Path | None:
        """The study's own file of this name, else the built-in one."""
        return next(filter(Path.is_file, (self._overrides / name, BUILT_IN / name)), None)

    def render(self, name: str, **values: object) -> str:
        try:
            return self._environment.get_template(name).render(field=self._field, **values).strip()
        except TemplateError as error:
            known = ", ".join(["field", *values])
            raise InputError(f"Prompt {name}: {error}. It may use: {known}.") from None

    def wording(self, *names: str) -> dict[str, str]:
        """All the text that these prompts are made of, for a fingerprint."""
        found, waiting = {"field": self._field}, list(names)
        while waiting:
            name = waiting.pop()
            if name in self.sources and name not in found:
                found[name] = self.sources[name]
                waiting += self._included_by(name)
        return found

    def _included_by(self, name: str) -> list[str]:
        try:
            return _includes(self.sources[name])
        except TemplateSyntaxError as error:
            raise InputError(f"Prompt {name}, line {error.lineno}: {error.message}") from None


@cache
def _includes(source: str) -> list[str]:
    tree = SandboxedEnvironment().parse(source)
    return list(filter(None, meta.find_referenced_templates(tree)))


def _templates_in(folder: Path) -> dict[str, str]:
    return {
        path.relative_to(folder).as_posix(): decode(read_saved(path), path).strip() + "\n"
        for path in sorted(folder.rglob("*.md"))
        if not path.name.startswith(".")
    }


def _as_data(value: object) -> object:
    """Outside text cannot close the tag it is quoted in, or open another."""
    return _TAG_OPENING.sub("‹", value) if isinstance(value, str) else value
