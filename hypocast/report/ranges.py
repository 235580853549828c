"""Several generators' estimates in a few words.

A sentence about several generators gives both ends of their range, so that it stays short however
many there are, and cannot show only the best.
"""

from collections.abc import Sequence

from markupsafe import Markup

from hypocast.report.exhibits import joined, sentence
from hypocast.report.lookup import is_significant, method_order
from hypocast.report.numbers import Shown, Unit
from hypocast.statistics.estimate import Estimate


def extremes(rows: Sequence[Estimate]) -> list[Estimate]:
    ranked = sorted(rows, key=lambda row: row.value or 0)
    return ranked if len(ranked) == 1 else [ranked[0], ranked[-1]]


def spread(rows: Sequence[Estimate], unit: Unit = "percent") -> Markup:
    ends = [sentence("{} for {}", Shown(row, unit), row.generator) for row in extremes(rows)]
    if len(rows) < 3:
        return Markup(" and ").join(ends)
    return sentence("from {} to {}", *ends)


def briefly(rows: Sequence[Estimate | None], unit: Unit = "percent") -> Markup:
    """The range alone, of figures whose counts and intervals a table gives."""
    defined = [row for row in rows if row and row.value is not None]
    ends = (
        {Shown(row, unit).value: Shown(row, unit).marked for row in extremes(defined)}
        if defined
        else {}
    )
    return Markup(" to ").join(ends.values())


def so_many(count: int, total: int, noun: str) -> str:
    if total == 1:
        return f"the one {noun}" if count else f"no {noun}"
    return f"all {total} {noun}s" if count == total else f"{count or 'none'} of the {total} {noun}s"


def _against_baseline(rows: Sequence[Estimate]) -> dict[str, list[Estimate]]:
    """Each other method's differences from the first."""
    baseline = min((row.subject for row in rows), key=method_order, default="")
    found: dict[str, list[Estimate]] = {}
    for row in sorted(rows, key=lambda row: row.method):
        if row.subject == baseline and row.value is not None:
            found.setdefault(row.method, []).append(row)
    return found


def significance(rows: Sequence[Estimate]) -> str:
    changes = [row.value or 0 for row in rows if is_significant(row)]
    ways = {"higher": sum(each > 0 for each in changes), "lower": sum(each < 0 for each in changes)}
    parts = [
        way if len(rows) == 1 else f"{way} for {so_many(count, len(rows), 'generator')}"
        for way, count in ways.items()
        if count
    ]
    return f"significantly {' and '.join(parts)}" if parts else "not significantly different"


def method_comparisons(rows: Sequence[Estimate], measure: str, unit: Unit) -> Markup:
    return joined(
        *(
            sentence(
                "With “{}” rather than “{}”, {} was {}. The change {} {}.",
                method,
                own[0].subject,
                measure,
                significance(own),
                "ran" if len(own) > 2 else "was",
                spread(own, unit),
            )
            for method, own in _against_baseline(rows).items()
        )
    )
