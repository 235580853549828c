"""The baseline that knows no biology: "the effect goes the favourable way"."""

import re
from collections.abc import Iterable

from hypocast.results.rows import Answer
from hypocast.settings.claims import ClaimSettings

NEGATION = re.compile(
    r"\b(?:not|no|never|neither|nor|cannot|fail(?:s|ed)?|unchanged|unaffected)\b|n't"
)

_BETTER = "improve|rescue|restore|protect|alleviate|ameliorate|mitigate|rejuvenate"
_WORSE = "worsen|exacerbate|aggravate"
_UP = "increase|raise|elevate|extend|prolong|enhance|promote|accelerate|induce|preserve|boost"
_DOWN = (
    "decrease|reduce|lower|shorten|suppress|inhibit|prevent|delay|slow|attenuate|impair|block|"
    "deplete|reverse"
)
_VERB = re.compile(
    rf"\b(?:(?P<better>{_BETTER})|(?P<worse>{_WORSE})|(?P<up>{_UP})|(?P<down>{_DOWN}))(?:s|es)?\b"
)
_CIRCUMSTANCES = re.compile(
    r"\b(?:in|by|compared|relative|than|during|after|under|through|via|when|upon)\b"
)
_LOSS = re.compile(r"\b(?:loss|decline|deficit|impairment|defect)")


def favourable(claim: str, settings: ClaimSettings) -> Answer | None:
    """Abstains on a negation, on a readout that has no sign, and on effects that disagree."""
    text = " ".join(claim.casefold().replace("’", "'").split())
    if NEGATION.search(text):
        return None
    verbs = list(_VERB.finditer(text))
    ends = [*(verb.start() for verb in verbs[1:]), len(text)]
    signs = {
        _sign(verb.lastgroup, text[verb.end() : end], settings)
        for verb, end in zip(verbs, ends, strict=False)
    } - {0}
    if len(signs) != 1:
        return None
    return "yes" if signs == {1} else "no"


def _sign(verb: str | None, rest: str, settings: ClaimSettings) -> int:
    if verb in ("better", "worse"):
        return 1 if verb == "better" else -1
    readout = _CIRCUMSTANCES.split(rest)[0]
    good = _names(readout, settings.favourable_readouts)
    worth = good - _names(readout, settings.unfavourable_readouts)
    if _LOSS.search(readout):
        worth = -1 if good else 0
    return worth if verb == "up" else -worth


def _names(readout: str, beginnings: Iterable[str]) -> bool:
    return any(re.search(rf"\b{re.escape(each.casefold())}", readout) for each in beginnings)
