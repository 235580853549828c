"""bioRxiv and medRxiv: one row for each version of a preprint."""

import re
from collections.abc import Mapping
from datetime import date

from hypocast.simulator.literature.library import Library
from hypocast.simulator.literature.replies import json_reply, not_found
from hypocast.simulator.messages import Response


def answer(library: Library, path: str, query: Mapping[str, str], today: date) -> Response:
    asked = re.fullmatch(r"details/(biorxiv|medrxiv)/(.+?)(?:/na/json)?", path)
    if not asked:
        return not_found()
    posting = library.posting(asked[2], today)
    if not posting or posting.preprint.server != asked[1]:
        return json_reply({"messages": [{"status": "no posts found"}], "collection": []})
    rows = [
        {
            "doi": posting.doi,
            "title": posting.title,
            "authors": "; ".join(posting.article.authors),
            "date": day.isoformat(),
            "version": str(number),
            "abstract": posting.abstract,
            "published": posting.article.doi if posting.preprint.same_work else "NA",
            "server": asked[1],
        }
        for number, day in enumerate(posting.days, 1)
    ]
    return json_reply({"messages": [{"status": "ok"}], "collection": rows})
