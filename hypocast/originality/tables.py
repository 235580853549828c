"""Ideas, the requests that they came from, and ratings of ideas and of hypotheses."""

from dataclasses import dataclass
from typing import Annotated

from hypocast.generation.tables import OF_HYPOTHESIS
from hypocast.results.rows import SetStatus
from hypocast.storage.schema import Parent, Range, Table

_RATING = Range(1, 10)


@dataclass(frozen=True, kw_only=True)
class Idea:
    """One research idea about a keyword."""

    idea_id: Annotated[str, "Made from the content: a changed idea is a new one."]
    keyword: Annotated[str, "The keyword that it answers."]
    generator: Annotated[str, "Who proposed it."]
    method: Annotated[str, "The generation scheme."]
    text: Annotated[str, "The idea."] = ""
    call_key: Annotated[str | None, "The key in `calls` of the reply that gave it."] = None
    imported: Annotated[bool, "Whether the row came from a results folder."] = False


@dataclass(frozen=True, kw_only=True)
class IdeaSet:
    """One request for a keyword's two ideas, whether or not any came."""

    keyword: Annotated[str, "The keyword."]
    generator: Annotated[str, "Who was asked."]
    method: Annotated[str, "The generation scheme."]
    status: Annotated[SetStatus, "How it ended. An idea that never came has no rating."]
    size: Annotated[int, "Ideas produced.", Range(0, 2)]
    output_tokens: Annotated[
        int | None, "Tokens generated in the replies used, hidden reasoning included.", Range(0)
    ] = None
    stage_calls: Annotated[tuple[str, ...], "The key in `calls` of each stage's last reply."] = ()


@dataclass(frozen=True, kw_only=True)
class Rating:
    judge: Annotated[str, "Who rated it."]
    originality: Annotated[float | None, "1 to 10; empty if the judge gave none.", _RATING] = None
    feasibility: Annotated[float | None, "1 to 10.", _RATING] = None
    clarity: Annotated[float | None, "1 to 10.", _RATING] = None
    reason: Annotated[str, "The judge's reason, or why there is no rating."] = ""
    call_key: Annotated[str | None, "The key in `calls` of the reply."] = None
    imported: Annotated[bool, "Whether the row came from a results folder."] = False


@dataclass(frozen=True, kw_only=True)
class IdeaRating(Rating):
    """One judge's ratings of one idea."""

    idea_id: Annotated[str, "The idea."]
    difference: Annotated[
        float | None, "How the keyword's two ideas differ: 1 the same, 10 wholly.", _RATING
    ] = None


@dataclass(frozen=True, kw_only=True)
class HypothesisRating(Rating):
    """One judge's ratings of one hypothesis, made without the reference."""

    hypothesis_id: Annotated[str, "The hypothesis."]


IDEAS = Table("ideas", Idea, key=("idea_id",))
IDEA_SETS = Table("idea_sets", IdeaSet, key=("keyword", "generator", "method"))
IDEA_RATINGS = Table(
    "idea_ratings", IdeaRating, key=("idea_id", "judge"), parents=(Parent("idea_id", "ideas"),)
)
HYPOTHESIS_RATINGS = Table(
    "hypothesis_ratings", HypothesisRating, key=("hypothesis_id", "judge"), parents=OF_HYPOTHESIS
)
