"""What evidence must share with a hypothesis, written by a model that knows nothing else of it."""

from dataclasses import dataclass
from typing import Any

from hypocast.follow_up.tables import CONDITIONS, Listed
from hypocast.leakage.secrets import BlindQuestion
from hypocast.literature.services.queries import all_of, any_of, pubmed_term
from hypocast.models import answer_schemas as schemas
from hypocast.models.asking import Asking
from hypocast.models.questions import Unreadable

_TERM_LISTS = ("intervention_terms", "context_terms")
_MOST_TERMS, _MOST_WORDS = 8, 6
_SCHEMA = schemas.answer(
    "follow_up_criteria",
    **dict.fromkeys(CONDITIONS, schemas.text(3)),
    **dict.fromkeys(_TERM_LISTS, schemas.list_of(schemas.text(), at_least=1, at_most=_MOST_TERMS)),
)


@dataclass(frozen=True)
class Criteria:
    intervention: str = ""
    system: str = ""
    readout: str = ""
    conditions: str = ""
    query: str = ""


async def write_criteria(asking: Asking, listed: Listed) -> Criteria:
    """All empty if the model gave no usable answer."""
    answer = await asking.asker.ask(
        BlindQuestion[Criteria](
            model=listed.screener,
            role="evidence_screener",
            cohort=listed.cohort,
            subject=listed.task_id,
            prompt=asking.prompts.render(
                "follow_up_criteria.md",
                background=listed.background,
                question=listed.question,
                hypothesis=listed.text,
            ),
            proposed=(listed.text,),
            schema=_SCHEMA,
            settings=asking.settings.follow_up.assessing,
            read=read_criteria,
            stand_in=Criteria,
        )
    )
    return answer.value or Criteria()


def read_criteria(reply: dict[str, Any]) -> Criteria:
    groups = [
        any_of(pubmed_term(term) for term in reply[name] if len(term.split()) <= _MOST_WORDS)
        for name in _TERM_LISTS
    ]
    if not all(groups):
        raise Unreadable("a list of search terms holds no usable term")
    if blank := [name for name in CONDITIONS if not schemas.is_prose(reply[name], words=1)]:
        raise Unreadable(f"the criterion `{blank[0]}` says nothing")
    return Criteria(**{name: reply[name].strip() for name in CONDITIONS}, query=all_of(groups))
