"""The names by which a folder's files refer to one another, in any letter case."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from hypocast.files.headers import nearest_hint
from hypocast.results.design import Design, FrozenRule, JudgesByGenerator
from hypocast.settings.loading import Mistake, Place

DECLARED_IN = {
    "model": "models",
    "generator": "models",
    "judge": "models",
    "predictor": "models",
    "task_id": "tasks",
    "hypothesis_id": "hypotheses",
    "claim_id": "claims",
    "idea_id": "ideas",
    "paper_id": "papers",
    "keyword": "keywords",
}
"""For each column of names, the file that lists them. No file lists papers or keywords."""

_MOST_SEARCHED_FOR_A_HINT = 5_000


class Names:
    """One spelling for each name: the first met, unless `model_spellings` gives another."""

    def __init__(self, model_spellings: Mapping[str, str]) -> None:
        self._preferred = model_spellings
        self._known: dict[str, dict[str, str]] = defaultdict(dict)
        self._listed: set[str] = set()
        self._models_as_written: set[str] = set()

    def close(self, kind: str) -> None:
        """From now on, refuse any name of this kind that has not been met."""
        self._listed.add(kind)

    def listed(self, kind: str) -> bool:
        return kind in self._listed

    def find(self, kind: str, name: str) -> str | None:
        return self._known[kind].get(name.casefold())

    def spell(self, kind: str, name: str) -> str:
        """The name's one spelling. ValueError ends the sentence "column 'name' ..."."""
        folded, known = name.casefold(), self._known[kind]
        if kind == "models":
            self._models_as_written.add(name)
            name = self._preferred.get(folded, name)
        if folded not in known and kind in self._listed:
            few = len(known) <= _MOST_SEARCHED_FOR_A_HINT
            raise ValueError(
                f"is not in {kind}.csv.{nearest_hint(name, known.values() if few else ())}"
            )
        return known.setdefault(folded, name)

    def better_model_spellings(self) -> dict[str, str]:
        """Model names appear in the results, so of several spellings the least capitalised wins."""
        best = {name.casefold(): name for name in sorted(self._models_as_written)}
        return {key: name for key, name in best.items() if self.find("models", name) != name}

    def unknown_models(self, design: Design) -> Iterator[Mistake]:
        for place, name in _models_needed(design):
            try:
                self.spell("models", name)
            except ValueError as error:
                yield Mistake(place, f"`{name}` {error}")

    def respelled(self, design: Design) -> Design:
        """The design with every model named as the files name it."""
        settings = design.analysis
        gates = None if settings.gates is None else self._models(settings.gates)
        models = {"holm_without": self._models(settings.holm_without), "gates": gates}
        return design.model_copy(
            update={
                "selection": design.selection and self._rule(design.selection),
                "rules": {name: self._rule(rule) for name, rule in design.rules.items()},
                "judges": self._models(design.judges),
                "deciding_judges": self._panel(design.deciding_judges),
                "panel_versions": {n: self._panel(p) for n, p in design.panel_versions.items()},
                "analysis": settings.model_copy(update=models),
            }
        )

    def _model(self, name: str) -> str:
        return self.find("models", name) or name

    def _models(self, names: Iterable[str]) -> tuple[str, ...]:
        return tuple(map(self._model, names))

    def _panel(self, panel: JudgesByGenerator) -> JudgesByGenerator:
        return {self._model(generator): self._models(judges) for generator, judges in panel.items()}

    def _rule(self, rule: FrozenRule) -> FrozenRule:
        chosen_on = rule.chosen_on and tuple(
            data.model_copy(update={"generators": self._models(data.generators)})
            for data in rule.chosen_on
        )
        gate = rule.gate and self._model(rule.gate)
        return rule.model_copy(
            update={"gate": gate, "panel": self._models(rule.panel), "chosen_on": chosen_on}
        )


def _models_needed(design: Design) -> Iterator[tuple[Place, str]]:
    """The models that a misspelling would silently turn into gaps or missing verdicts."""
    rules: list[tuple[Place, FrozenRule]] = [(("rules", n), r) for n, r in design.rules.items()]
    for place, rule in [(("selection",), design.selection), *rules]:
        if rule:
            yield from [((*place, "gate"), rule.gate)] if rule.gate else []
            yield from (((*place, "panel", at), name) for at, name in enumerate(rule.panel))
    yield from ((("judges", at), name) for at, name in enumerate(design.judges))
    panels: list[tuple[Place, JudgesByGenerator]] = [(("deciding_judges",), design.deciding_judges)]
    panels += [(("panel_versions", name), panel) for name, panel in design.panel_versions.items()]
    for place, panel in panels:
        for generator, judges in panel.items():
            yield from (((*place, generator), name) for name in judges)
