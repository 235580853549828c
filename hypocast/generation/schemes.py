"""A scheme is a folder of templates in `prompts/schemes/`: `1-first.md`, `2-second.md` and so on.

Every stage but the last answers with notes, which later stages see. The last gives the hypotheses.
An `extra.md` is repeated before the last stage until the scheme has generated about as many tokens
as the scheme that `scheme.yaml` names in `match_tokens_of`.
"""

import re
from dataclasses import dataclass

from hypocast.errors import InputError
from hypocast.prompts.library import SCHEMES, Prompts
from hypocast.settings.base import Section, Slug
from hypocast.settings.loading import load_yaml

_STAGE = re.compile(rf"{SCHEMES}([^/]+)/(\d+)[^/]*\.md")


class _Options(Section):
    match_tokens_of: Slug | None = None


@dataclass(frozen=True)
class Scheme:
    name: str
    stages: tuple[str, ...]
    extra: str | None
    match_tokens_of: str | None

    @property
    def templates(self) -> tuple[str, ...]:
        return (*self.stages, *([self.extra] if self.extra else []))


def scheme_names(prompts: Prompts) -> list[str]:
    return sorted({match[1] for match in map(_STAGE.fullmatch, prompts.sources) if match})


def load_scheme(prompts: Prompts, name: str) -> Scheme:
    stages: dict[int, str] = {}
    for match in map(_STAGE.fullmatch, prompts.sources):
        if match and match[1] == name and stages.setdefault(int(match[2]), match[0]) != match[0]:
            raise InputError(
                f"Prompts {stages[int(match[2])]} and {match[0]} are both stage {match[2]}. To "
                "replace a built-in stage, give your file the same name."
            )
    extra = f"{SCHEMES}{name}/extra.md"
    path = prompts.file(f"{SCHEMES}{name}/scheme.yaml")
    target = load_yaml(path, _Options).match_tokens_of if path else None
    if target and (target == name or target not in scheme_names(prompts)):
        raise InputError(f"{path}: `match_tokens_of` must name another scheme, not `{target}`.")
    if target and extra not in prompts.sources:
        raise InputError(f"{path}: matching tokens needs a stage to repeat. Add {extra}.")
    ordered = tuple(template for _, template in sorted(stages.items()))
    return Scheme(name, ordered, extra if target else None, target)
