"""Whether the wording alone tells a paper's confirmed claim from its refuted one."""

from collections.abc import Callable, Iterable, Iterator
from math import comb

from hypocast.claims.favourable import NEGATION
from hypocast.claims.tables import Claim

_LEVEL = 0.05
_FEATURES: dict[str, Callable[[str], int]] = {
    "words": lambda text: len(text.split()),
    "negations": lambda text: len(NEGATION.findall(text.casefold())),
}


def tells(claims: Iterable[Claim]) -> Iterator[str]:
    """A sentence for each feature that fails a two-sided sign test over the papers."""
    texts = {(claim.paper_id, claim.label): claim.text for claim in claims}
    pairs = [
        (text, texts[paper, "refuted"])
        for (paper, label), text in texts.items()
        if label == "confirmed" and (paper, "refuted") in texts
    ]
    for feature, count in _FEATURES.items():
        gaps = [count(confirmed) - count(refuted) for confirmed, refuted in pairs]
        more, fewer = sum(gap > 0 for gap in gaps), sum(gap < 0 for gap in gaps)
        tail = sum(comb(more + fewer, k) for k in range(min(more, fewer) + 1))
        if (p_value := 2 * tail / 2 ** (more + fewer)) < _LEVEL:
            yield (
                f"The confirmed claim has more {feature} than the refuted one in {more} papers and "
                f"fewer in {fewer} (sign test, p = {p_value:.2g}). A predictor could go by that."
            )
