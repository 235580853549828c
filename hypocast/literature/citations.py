"""The dates in a citation as PubMed prints it: "Cell. 2020 Feb;63(2):10. Epub 2019 Mar 25." """

import re
from contextlib import suppress
from dataclasses import dataclass

from hypocast.files.dates import Period, parse_period

_NAME = (
    r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|Spring|Summer|Fall|Autumn|Winter)[a-z]*"
)
_DATE = rf"((?:19|20)\d\d(?: {_NAME}(?: \d\d?)?(?:-{_NAME})?|[-/]\d\d[-/]\d\d)?)(?!\d|\.\d)"
_ISSUE = re.compile(rf"(?:^|[.\]]\s+){_DATE}")
_ANYWHERE = re.compile(rf"(?<![\w./:-]){_DATE}")
_ELECTRONIC = re.compile(rf"(?:Epub|Published online|Posted):? {_DATE}")
_IDENTIFIER = re.compile(r"\S*10\.\d{4,9}/\S*[^\s.]|PMID:? *\d+")


@dataclass(frozen=True)
class CitationDates:
    issue: Period | None
    electronic: Period | None


def citation_dates(citation: str) -> CitationDates:
    text = _IDENTIFIER.sub("", citation)
    return CitationDates(
        issue=_period(_ISSUE.search(text) or _ANYWHERE.search(text)),
        electronic=_period(_ELECTRONIC.search(text)),
    )


def publication_period(issue: Period | None, electronic: Period | None) -> Period | None:
    """The earlier date. An issue's month or year that contains the electronic date defers to it."""
    if issue is None or electronic is None:
        return issue or electronic
    return electronic if issue.contains(electronic) else min(issue, electronic)


def _period(found: re.Match[str] | None) -> Period | None:
    if found:
        with suppress(ValueError):
            return parse_period(found[1])
    return None
