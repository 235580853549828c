"""All the invented articles. Each is made when first asked for, and is always the same."""

import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, timedelta

from hypocast.digests import seeded
from hypocast.settings.simulator import SimulatorSettings
from hypocast.simulator.literature import prose
from hypocast.simulator.literature.articles import DOI_PREFIX, Article, Posting, Preprint, words
from hypocast.simulator.literature.invention import (
    JOURNAL_OF_TESTS,
    research_article,
    testing_article,
)

FIRST_DAY = date(2026, 1, 1)

# Far above PubMed's own ids, so that no invented record can be taken for a real one.
_ADDED, _RESEARCH, _TESTS = 700_000_000, 800_000_000, 900_000_000
_REVISITED_AFTER_DAYS = (20, 150)


class Library:
    """Every day brings `papers_per_day` research articles, and as many that test mechanisms."""

    def __init__(self, settings: SimulatorSettings) -> None:
        self._seed, self._per_day = settings.seed, settings.papers_per_day
        self._invented: dict[int, Article] = {}
        self._added: list[Article] = []
        self._postings_by_word: dict[str, list[Posting]] = defaultdict(list)
        self._unindexed_from = FIRST_DAY
        self._lock = threading.Lock()

    def add(
        self,
        title: str,
        abstract: str,
        *,
        entered: date,
        published: date | None = None,
        indexed: date | None = None,
        authors: Sequence[str] = (),
        journal: str = JOURNAL_OF_TESTS,
        publication_types: Sequence[str] = ("Journal Article",),
        preprint: Preprint | None = None,
        retracted_on: date | None = None,
    ) -> Article:
        """An article of your own. With `indexed`, it appears that late under its entry date."""
        with self._lock:
            pmid = str(_ADDED + len(self._added))
            article = Article(
                pmid=pmid,
                kind="added",
                title=title,
                abstract=abstract,
                authors=tuple(authors) or prose.authors(seeded(self._seed, "authors", pmid)),
                stands_in_for=journal,
                published=published or entered,
                entered=entered,
                indexed=indexed or entered,
                publication_types=tuple(publication_types),
                preprint=preprint,
                retracted_on=retracted_on,
            )
            self._added.append(article)
            self._index(article)
        return article

    def entered(self, start: date, end: date) -> Iterator[Article]:
        """The articles with an entry date in these days, both included."""
        first, last = (
            max(0, days) for days in ((start - FIRST_DAY).days, (end - FIRST_DAY).days + 1)
        )
        for number in range(first * self._per_day, last * self._per_day):
            yield self._article(_RESEARCH + number)
            yield self._article(_TESTS + number)
        yield from self.added(start, end)

    def added(self, start: date = date.min, end: date = date.max) -> list[Article]:
        return [article for article in self._added if start <= article.entered <= end]

    def by_pmid(self, pmid: str, today: date) -> Article | None:
        number = int(pmid) if pmid.isdecimal() and len(pmid) == len(str(_ADDED)) else 0
        if 0 <= number - _ADDED < len(self._added):
            article = self._added[number - _ADDED]
            return article if article.indexed <= today else None
        is_out = number % 10**8 < ((today - FIRST_DAY).days + 1) * self._per_day
        return self._article(number) if number >= _RESEARCH and is_out else None

    def by_doi(self, doi: str, today: date) -> Article | None:
        known = doi.lower().startswith(DOI_PREFIX)
        return self.by_pmid(doi[len(DOI_PREFIX) :], today) if known else None

    def posting(self, doi: str, today: date) -> Posting | None:
        """The preprint with this DOI, whether or not any way would find it."""
        article = next(filter(None, (self.by_pmid(word, today) for word in words(doi))), None)
        posting = article.posting if article else None
        return posting if posting and doi in (posting.doi, *posting.registrations) else None

    def postings_with(self, word: str, today: date) -> list[Posting]:
        """Preprints with the word in their text or names. Some may not be visible yet."""
        with self._lock:
            if self._unindexed_from <= today:
                for article in self.entered(self._unindexed_from, today):
                    if article.kind != "added":
                        self._index(article)
                self._unindexed_from = today + timedelta(1)
            return list(self._postings_by_word.get(word, ()))

    def _index(self, article: Article) -> None:
        if posting := article.posting:
            for word in set(words(" ".join((posting.title, posting.abstract, *article.authors)))):
                self._postings_by_word[word].append(posting)

    def _article(self, pmid: int) -> Article:
        if pmid not in self._invented:
            number = pmid % 10**8
            day = FIRST_DAY + timedelta(number // self._per_day)
            if pmid < _TESTS:
                article = research_article(self._seed, number, str(pmid), day)
            else:
                soonest, latest = (days * self._per_day for days in _REVISITED_AFTER_DAYS)
                back = seeded(self._seed, "revisits", number).randint(soonest, latest)
                article = testing_article(self._seed, number, str(pmid), day, abs(number - back))
            self._invented[pmid] = article
        return self._invented[pmid]
