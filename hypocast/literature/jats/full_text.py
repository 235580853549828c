"""The parts of an article that report measurements, and cutting them to fit a prompt."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from hypocast.literature.papers import Paper

_GAP = "\n\n"
_SUPPLEMENT = re.compile(r"supplement|extended data|appendix|\bS\d", re.IGNORECASE)


@dataclass(frozen=True)
class Passage:
    kind: Literal["results", "caption"]
    place: str
    """Such as "Results > Old mice run less" or "Figure 2". No two in an article are the same."""
    text: str
    """Plain text, with a line for each paragraph."""

    @property
    def labelled(self) -> str:
        return f"[{self.place}]\n{self.text}"


@dataclass(frozen=True)
class FullText:
    paper: Paper
    passages: tuple[Passage, ...]
    """The results sections, then the figure captions, each in the article's order."""
    cut: tuple[str, ...] = ()
    """The places that `fit` left out or shortened."""

    @property
    def has_results(self) -> bool:
        return any(passage.kind == "results" for passage in self.passages)

    @property
    def text(self) -> str:
        """Every passage under its place."""
        return _GAP.join(passage.labelled for passage in self.passages)


def fit(full_text: FullText, max_chars: int) -> FullText:
    """The passages whose `text` fits in `max_chars`, with the places of the others in `cut`.

    Results are kept before captions, and main figures before supplementary ones. Passages stay
    whole, unless no results section fits: then the first is kept up to the end of a sentence.
    """
    room = max_chars + len(_GAP)
    ranked = sorted(full_text.passages, key=_expendability)
    peers = [each for each in ranked if each.kind == ranked[0].kind]
    if peers and all(len(each.labelled) > max_chars for each in peers):
        ranked[0] = _shortened(ranked[0], max_chars)
    kept = {}
    for passage in ranked:
        if passage.text and (size := len(passage.labelled) + len(_GAP)) <= room:
            kept[passage.place] = passage
            room -= size
    cut = (
        f"{each.place} (its end)" if each.place in kept else each.place
        for each in full_text.passages
        if kept.get(each.place) != each
    )
    passages = tuple(kept[each.place] for each in full_text.passages if each.place in kept)
    return FullText(full_text.paper, passages, (*full_text.cut, *cut))


def _expendability(passage: Passage) -> tuple[bool, bool]:
    is_caption = passage.kind == "caption"
    return is_caption, is_caption and bool(_SUPPLEMENT.search(passage.place))


def _shortened(passage: Passage, max_chars: int) -> Passage:
    room = max_chars - (len(passage.labelled) - len(passage.text))
    ends = (end.start() for end in re.finditer(r"\n|(?<=[.!?]) (?=[A-Z])", passage.text))
    return replace(passage, text=passage.text[: max((at for at in ends if at <= room), default=0)])
