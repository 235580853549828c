"""Which judges decide, and what their scores decide. Scores are never averaged."""

from collections.abc import Mapping, Sequence
from typing import Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

from hypocast.errors import InputError

Outcome = Literal["match", "non_match", "undecided"]
Count = TypeVar("Count", int, NDArray[np.int64])


def available_judges(
    generator_vendor: str,
    judges: Sequence[str],
    vendors: Mapping[str, str],
    count: int,
    allow_same_vendor: bool = False,
) -> tuple[str, ...]:
    """The first judge of each outside vendor, up to `count`; perhaps fewer.

    With `allow_same_vendor`, empty seats go to further outside judges and only then to the
    generator's own vendor.
    """
    own = generator_vendor.casefold()
    outside = [judge for judge in judges if vendors[judge].casefold() != own]
    first_of_vendor: dict[str, str] = {}
    for judge in outside:
        first_of_vendor.setdefault(vendors[judge].casefold(), judge)
    stand_ins = [*outside, *judges] if allow_same_vendor else []
    return tuple(dict.fromkeys([*first_of_vendor.values(), *stand_ins]))[:count]


def deciding_judges(
    generator_vendor: str,
    judges: Sequence[str],
    vendors: Mapping[str, str],
    count: int,
    allow_same_vendor: bool = False,
) -> tuple[str, ...]:
    """Exactly `count` judges for a generator, chosen as `available_judges` does."""
    found = available_judges(generator_vendor, judges, vendors, count, allow_same_vendor)
    if len(found) < count:
        otherwise = "" if allow_same_vendor else ", set `judging.allow_same_vendor: true`"
        raise InputError(
            f"A generator from {generator_vendor} needs {count} deciding judges, each from another "
            f"vendor, and has {len(found)} ({', '.join(found) or 'none'}). Add judges from other "
            f"vendors to `roles.judges`{otherwise}, or lower `judging.deciding`."
        )
    return found


def votes_needed(seats: int) -> int:
    return seats // 2 + 1


def shortfall(votes: Count, seats: int) -> Count:
    """How many more votes a match would take; zero or less for a match."""
    return votes_needed(seats) - votes


def outcome(scores: Sequence[int | None], threshold: int) -> Outcome:
    """The outcome from one score per deciding judge; undecided if a missing one could change it."""
    given = [score for score in scores if score is not None]
    lacking = shortfall(sum(score >= threshold for score in given), len(scores))
    if lacking <= 0:
        return "match"
    return "undecided" if lacking <= len(scores) - len(given) else "non_match"
