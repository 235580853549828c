"""One model writes a paper's two claims; a second labels each without being told its label."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, get_args

from hypocast.claims.quotations import is_quoted
from hypocast.claims.tables import Label
from hypocast.leakage.phrases import spaced
from hypocast.leakage.secrets import Secret
from hypocast.literature.jats import FullText, Passage
from hypocast.models import answer_schemas as schemas
from hypocast.models.asking import Asking, filler
from hypocast.models.questions import Answer, Question, Unreadable
from hypocast.settings.claims import ClaimSettings
from hypocast.settings.models import Roles

WRITER_PROMPT, REVIEWER_PROMPT = "write_claims.md", "review_claim.md"
LABELS: tuple[Label, ...] = get_args(Label)

_CLAIM = schemas.record(quotation=schemas.text(), result=schemas.text(), claim=schemas.text())
_PAIR = schemas.answer(
    "claims", reason=schemas.text(), suitable=schemas.BOOLEAN, **dict.fromkeys(LABELS, _CLAIM)
)
_REVIEW = schemas.answer(
    "claim_review",
    reason=schemas.text(),
    stands_alone=schemas.BOOLEAN,
    verdict=schemas.one_of(*LABELS, "undecided"),
)
_TRACE_OF_PAPER = re.compile(
    r"\b(?:fig(?:ure)?s?\.?|tables?) ?S?\d|\bet al\b|\bp ?[<=>] ?0?\.\d|"
    r"\b(?:this|the present|our) (?:study|paper|work|results|data)\b|"
    r"\bwe (?:found|find|show|observed)\b|\bthe authors\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Draft:
    label: Label
    text: str
    result: str
    quotation: str
    passage: Passage
    """Where the quotation was found. The writer is not trusted to say."""


@dataclass(frozen=True)
class Pair:
    drafts: tuple[Draft, ...]
    """Empty when the paper measures no intervention's effect."""
    reason: str = ""


@dataclass(frozen=True)
class Review:
    verdict: str
    stands_alone: bool
    reason: str


def claim_writer(roles: Roles) -> str:
    return roles.claim_writer or roles.task_writer or ""


def claim_reviewer(roles: Roles) -> str:
    return roles.claim_reviewer or roles.leak_reviewer or ""


async def write_pair(asking: Asking, settings: ClaimSettings, text: FullText) -> Answer[Pair]:
    paper_id = text.paper.paper_id

    def stand_in() -> Pair:
        texts = {label: filler(paper_id, label, words=20) for label in LABELS}
        return Pair(
            tuple(Draft(k, each, each, each, text.passages[0]) for k, each in texts.items())
        )

    return await asking.asker.ask(
        Question(
            model=claim_writer(asking.settings.roles),
            role="claim_writer",
            cohort=asking.cohort,
            subject=paper_id,
            prompt=asking.prompts.render(WRITER_PROMPT, text=text.text),
            schema=_PAIR,
            settings=settings,
            read=lambda reply: _read_pair(reply, text),
            stand_in=stand_in,
        )
    )


def _read_pair(reply: Mapping[str, Any], text: FullText) -> Pair:
    if not reply["suitable"]:
        return Pair((), reply["reason"].strip())
    confirmed, refuted = (_read_draft(label, reply[label], text) for label in LABELS)
    if spaced(confirmed.text) == spaced(refuted.text):
        raise Unreadable("The two claims are the same")
    return Pair((confirmed, refuted))


def _read_draft(label: Label, entry: Mapping[str, str], text: FullText) -> Draft:
    quotation, result, claim = (
        schemas.prose(entry[name], f"The {label} claim's {word}")
        for name, word in (("quotation", "quotation"), ("result", "result"), ("claim", "text"))
    )
    passage = next((each for each in text.passages if is_quoted(quotation, each.text)), None)
    if passage is None:
        raise Unreadable(f"The {label} claim's quotation is not in the text: {quotation[:80]!r}")
    if trace := _TRACE_OF_PAPER.search(claim):
        raise Unreadable(f"The {label} claim points to its paper: {trace[0]!r}")
    paper = text.paper
    identity = Secret(results=(), title=paper.title, pmid=paper.pmid, doi=paper.doi)
    if leak := identity.leak_in(claim, copied_words=0):
        raise Unreadable(f"The {label} claim holds {leak}")
    return Draft(label, claim, result, quotation, passage)


async def review_claim(
    asking: Asking, settings: ClaimSettings, paper_id: str, draft: Draft
) -> Answer[Review]:
    return await asking.asker.ask(
        Question(
            model=claim_reviewer(asking.settings.roles),
            role="claim_reviewer",
            cohort=asking.cohort,
            subject=paper_id,
            prompt=asking.prompts.render(
                REVIEWER_PROMPT,
                passage=draft.passage.text,
                quotation=draft.quotation,
                claim=draft.text,
            ),
            schema=_REVIEW,
            settings=settings,
            read=lambda reply: Review(**reply),
            stand_in=lambda: Review(draft.label, True, ""),
        )
    )
