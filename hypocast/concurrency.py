"""Running many paid jobs at once without abandoning any."""

import asyncio
from collections.abc import Awaitable, Iterable
from typing import TypeVar

from hypocast.errors import Unfinished

Result = TypeVar("Result")


async def finish_all(jobs: Iterable[Awaitable[Result]]) -> list[Result]:
    """Results in order. One job's failure is raised only when the others have ended.

    Cancelling them instead would throw away replies that are already being paid for.
    """
    ended = await asyncio.gather(*jobs, return_exceptions=True)
    errors = [result for result in ended if isinstance(result, BaseException)]
    if errors:
        raise next((error for error in errors if not isinstance(error, Unfinished)), errors[0])
    return [result for result in ended if not isinstance(result, BaseException)]
