"""What a blind model must not be shown, and the test of a text against it."""

import re
from dataclasses import dataclass

from hypocast.leakage.phrases import copied_phrase, spaced, words
from hypocast.models.questions import Question, Value

# A shorter title, such as "Cellular senescence", names a topic and not a paper.
_LEAST_TITLE_WORDS = 4
# A shorter number is as likely to be a dose or a count.
_LEAST_PMID_DIGITS = 5


@dataclass(frozen=True, kw_only=True)
class BlindQuestion(Question[Value]):
    """A question to a generator or predictor, which the request guard checks before it is sent."""

    proposed: tuple[str, ...] = ()
    """Hypotheses and notes quoted in the prompt. One that hits the reference is no leak."""


@dataclass(frozen=True, kw_only=True)
class Secret:
    results: tuple[str, ...]
    """Statements of what the paper found."""
    title: str = ""
    pmid: str | None = None
    doi: str | None = None

    def leak_in(
        self, text: str, *, copied_words: int, proposed: tuple[str, ...] = ()
    ) -> str | None:
        """What `text` gives away, in words, if anything."""
        if self.doi and self.doi.casefold() in text.casefold():
            return f"the paper's DOI {self.doi}"
        pmid = self.pmid or ""
        if len(pmid) >= _LEAST_PMID_DIGITS and re.search(rf"(?<!\d){re.escape(pmid)}(?!\d)", text):
            return f"the paper's PMID {pmid}"
        rest = spaced(text)
        for passage in proposed:
            rest = rest.replace(spaced(passage), " 0 ", 1)
        if len(words(self.title)) >= _LEAST_TITLE_WORDS and spaced(self.title) in rest:
            return "the paper's title"
        for result in self.results:
            if phrase := copied_phrase(result, rest, copied_words):
                return f'a phrase of the paper\'s result ("{phrase}")'
        return None
