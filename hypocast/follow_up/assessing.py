"""Putting a paper and a hypothesis to the screen and to the judges.

They get a `Case`, which has no place for the forecasts, the selection, the generator or the
reference.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self, get_args

from hypocast.digests import digest
from hypocast.follow_up.tables import CONDITIONS, Agreement, Direction, Entry, Finding, Vote
from hypocast.judging.majority import votes_needed
from hypocast.models import answer_schemas as schemas
from hypocast.models.asking import Asking
from hypocast.models.questions import Answer, Question, Unreadable
from hypocast.prompts.library import Prompts

_SCREEN_PROMPT, _JUDGE_PROMPT = "follow_up_screen.md", "follow_up_judge.md"
_SCREEN = schemas.answer("follow_up_screen", reason=schemas.text(), relevant=schemas.BOOLEAN)
_READING = schemas.answer(
    "follow_up_evidence",
    reason=schemas.text(),
    tested=schemas.BOOLEAN,
    **dict.fromkeys(CONDITIONS, schemas.one_of(*get_args(Agreement))),
    quotation=schemas.text(),
    direction=schemas.one_of(*get_args(Direction)),
)
_TYPOGRAPHY = str.maketrans("‘’“”‐‑‒–—−‹", "''\"\"------<")
_LEAST_QUOTED_WORDS = 4


@dataclass(frozen=True, kw_only=True)
class Case:
    question: str
    hypothesis: str
    intervention: str
    system: str
    readout: str
    conditions: str
    title: str
    abstract: str

    @classmethod
    def of(cls, entry: Entry, title: str, abstract: str) -> Self:
        criteria = {name: getattr(entry, name) for name in CONDITIONS}
        return cls(
            question=entry.question,
            hypothesis=entry.text,
            title=title,
            abstract=abstract,
            **criteria,
        )


def prompts_digest(prompts: Prompts) -> str:
    wording = prompts.wording(_SCREEN_PROMPT, _JUDGE_PROMPT)
    return digest({name: text for name, text in wording.items() if name != "field"})


async def screen(asking: Asking, model: str, paper_id: str, case: Case) -> Answer[dict[str, Any]]:
    return await asking.asker.ask(
        Question[dict[str, Any]](
            model=model,
            role="evidence_screener",
            cohort=asking.cohort,
            subject=paper_id,
            prompt=asking.prompts.render(_SCREEN_PROMPT, **vars(case)),
            schema=_SCREEN,
            settings=asking.settings.follow_up.screening,
            read=dict,
            stand_in=lambda: {"reason": "", "relevant": True},
        )
    )


async def judge(asking: Asking, model: str, paper_id: str, case: Case) -> Answer[dict[str, Any]]:
    """The value has the fields of a `Vote` from `reason` to `quotation`."""
    return await asking.asker.ask(
        Question[dict[str, Any]](
            model=model,
            role="evidence_judge",
            cohort=asking.cohort,
            subject=paper_id,
            prompt=asking.prompts.render(_JUDGE_PROMPT, **vars(case)),
            schema=_READING,
            settings=asking.settings.follow_up.assessing,
            read=lambda reply: read_reading(reply, case.abstract),
            stand_in=lambda: {"reason": "", "tested": False},
        )
    )


def read_reading(reply: dict[str, Any], abstract: str) -> dict[str, Any]:
    quotation = reply["quotation"].strip().strip("\"'“”‘’").strip()
    verified = is_quoted(quotation, abstract)
    if reply["tested"] and reply["direction"] == "none":
        raise Unreadable("it finds a test, and gives no direction")
    if reply["tested"] and not verified:
        raise Unreadable(f"the quotation is not a passage of the abstract: {quotation[:80]!r}")
    fields = ("reason", "tested", *CONDITIONS, "direction")
    return {name: reply[name] for name in fields} | {"quotation": quotation if verified else ""}


def is_quoted(quotation: str, abstract: str) -> bool:
    """Case, spacing and typography aside. It may not begin inside a word, as `able` in `unable`."""
    passage = _plain(quotation).rstrip(".")
    if len(passage.split()) < _LEAST_QUOTED_WORDS:
        return False
    return bool(re.search(rf"(?<!\w){re.escape(passage)}(?!\w)", _plain(abstract)))


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY).casefold().split())


def finding_of(reading: dict[str, Any]) -> Finding:
    """One judge's. A result in another system, or under other conditions, is no test."""
    if reading["tested"] is None:
        return "undecided"
    if not (reading["tested"] and all(reading[name] == "agrees" for name in CONDITIONS)):
        return "no_test"
    direction: Finding = reading["direction"]
    return direction


def majority(votes: Sequence[Vote]) -> tuple[Finding, str]:
    """What more than half of the seats found, with one of their quotations."""
    findings = [finding_of(vars(vote)) for vote in votes]
    for finding, count in Counter(findings).items():
        if count >= votes_needed(len(votes)) and finding != "undecided":
            quotations = (v.quotation for v, f in zip(votes, findings, strict=True) if f == finding)
            return finding, next(quotations)
    return "undecided", ""
