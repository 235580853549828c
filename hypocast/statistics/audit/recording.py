"""Audits in the ledger. Draws and people's scores cannot be recomputed, so they are records."""

from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median_low

from hypocast.errors import InputError
from hypocast.ledger.records import Records
from hypocast.results import Results
from hypocast.statistics.audit.sample import AuditSample, audit_rows, draw_sample
from hypocast.statistics.audit.sheet import read_audit_sheet, write_audit_sheet

_SAMPLE, _SCORES = "audit_sample", "audit_scores"


@dataclass(frozen=True)
class SheetWritten:
    """Prints as what to do next."""

    path: Path
    rows: int

    def __str__(self) -> str:
        return (
            f"Wrote {self.rows} hypotheses to {self.path}. Have a person fill in its score column, "
            "then run `hypocast audit read` on the file."
        )


@dataclass(frozen=True)
class ScoresRead:
    """What one sheet added to one cohort's audit. Prints as a sentence."""

    cohort: str
    by: str
    new: int
    changed: int
    scored: int
    drawn: int

    def __str__(self) -> str:
        return (
            f"Recorded {self.new} new and {self.changed} changed scores by {self.by}. "
            f"{self.scored} of the {self.drawn} hypotheses drawn from {self.cohort} are scored."
        )


def draw_audit(records: Records, results: Results, size: int, path: Path) -> SheetWritten:
    """Draw hypotheses that no earlier audit of the cohort holds, and write them as a sheet."""
    cohort = results.design.cohort
    earlier = _samples(records, cohort)
    if results.audit and not earlier:
        raise InputError(
            f"{cohort} was imported with an audit, which a draw made here would displace. Import "
            "it under another name without audit.csv to audit it afresh."
        )
    sample = draw_sample(results, size, results.design.analysis.seed, earlier)
    # The sheet comes first, so that a path which is refused uses up no draw.
    write_audit_sheet(path, results, sample.drawn)
    kept = records.once(_SAMPLE, cohort, str(len(earlier)), sample.model_dump(mode="json"))
    if AuditSample.model_validate(kept.body) != sample:
        path.unlink()
        raise InputError(f"Another audit of {cohort} was drawn at the same moment. Draw again.")
    return SheetWritten(path, len(sample.drawn))


def rewrite_audit(records: Records, results: Results, path: Path) -> SheetWritten:
    """A blank sheet of all that was drawn: for a second person, or in place of a lost one."""
    present = {row.hypothesis_id for row in results.hypotheses}
    samples = _samples(records, results.design.cohort)
    drawn = {code: id_ for each in samples for code, id_ in each.drawn.items() if id_ in present}
    if not drawn:
        raise InputError(f"No audit has been drawn from {results.design.cohort}. Draw one first.")
    write_audit_sheet(path, results, drawn)
    return SheetWritten(path, len(drawn))


def read_audit(records: Records, path: Path, by: str) -> list[ScoresRead]:
    """Record a sheet's scores, or none if any row is wrong. Its codes say which cohort it is of."""
    by = " ".join(by.split())
    if not by:
        raise InputError("Scores need the name of the person who gave them.")
    cohort_of = {code: r.scope for r in records.list(_SAMPLE) for code in r.body["drawn"]}
    given: dict[str, dict[str, int]] = defaultdict(dict)
    for code, score in read_audit_sheet(path, cohort_of).items():
        given[cohort_of[code]][code] = score
    return [_record(records, cohort, by, given[cohort]) for cohort in sorted(given)]


def with_audit(records: Records, results: Results) -> Results:
    """The results with the cohort's recorded audit, if it has one.

    Where several people scored a hypothesis, its score is the highest that more than half of them
    reach: the majority that judges need.
    """
    cohort = results.design.cohort
    samples = _samples(records, cohort)
    if not samples:
        return results
    scores = {code: median_low(by.values()) for code, by in _latest(records, cohort).items()}
    return replace(results, audit=audit_rows(results, samples, scores))


def audit_entries(records: Records, cohort: str) -> int:
    """Grows with every draw and every sheet of scores."""
    return sum(len(records.list(kind, cohort)) for kind in (_SAMPLE, _SCORES))


def _record(records: Records, cohort: str, by: str, scores: dict[str, int]) -> ScoresRead:
    latest = _latest(records, cohort)
    before = {code: latest.get(code, {}).get(by.casefold()) for code in scores}
    news = {code: score for code, score in scores.items() if score != before[code]}
    if news:
        records.append(_SCORES, cohort, {"by": by, "scores": news})
    new = sum(before[code] is None for code in news)
    drawn = sum(len(sample.drawn) for sample in _samples(records, cohort))
    return ScoresRead(cohort, by, new, len(news) - new, len(latest | before), drawn)


def _samples(records: Records, cohort: str) -> list[AuditSample]:
    return [AuditSample.model_validate(record.body) for record in records.list(_SAMPLE, cohort)]


def _latest(records: Records, cohort: str) -> dict[str, dict[str, int]]:
    """By row code, each person's last score."""
    latest: dict[str, dict[str, int]] = {}
    for record in records.list(_SCORES, cohort):
        for code, score in record.body["scores"].items():
            latest.setdefault(code, {})[record.body["by"].casefold()] = score
    return latest
