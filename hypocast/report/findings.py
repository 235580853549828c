"""The findings in sentences.

A sentence about several generators gives both ends of their range, so that it stays short however
many there are, and cannot show only the best.
"""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from hypocast.report.exhibits import Statement, joined, sentence
from hypocast.report.lookup import Statistics, is_significant, method_order
from hypocast.report.numbers import Shown, Unit, counted
from hypocast.statistics.estimate import Estimate


def cohort_findings(stats: Statistics) -> list[Statement]:
    makers = (_matches, _methods, _selection, _honest_rule, _audit, _claims, _originality)
    return [statement for make in makers for statement in make(stats)]


def _ends(rows: Sequence[Estimate]) -> list[Estimate]:
    ranked = sorted(rows, key=lambda row: row.value or 0)
    return ranked if len(ranked) == 1 else [ranked[0], ranked[-1]]


def _spread(rows: Sequence[Estimate], unit: Unit = "percent") -> Markup:
    ends = [sentence("{} for {}", Shown(row, unit), row.generator) for row in _ends(rows)]
    if len(rows) < 3:
        return Markup(" and ").join(ends)
    return sentence("from {} to {}", *ends)


def _briefly(rows: Sequence[Estimate | None], unit: Unit = "percent") -> Markup:
    """The range alone, of figures whose counts and intervals a table gives."""
    defined = [row for row in rows if row and row.value is not None]
    ends = (
        {Shown(row, unit).value: Shown(row, unit).marked for row in _ends(defined)}
        if defined
        else {}
    )
    return Markup(" to ").join(ends.values())


def _so_many(count: int, total: int, noun: str) -> str:
    if total == 1:
        return f"the one {noun}" if count else f"no {noun}"
    return f"all {total} {noun}s" if count == total else f"{count or 'none'} of the {total} {noun}s"


def _matches(stats: Statistics) -> Iterator[Statement]:
    if not (rates := stats.leading("match_rate", "rate", "")):
        return
    method = rates[0].method
    strict = _briefly([stats.beside(row, threshold="strict") for row in rates])
    pairs = [
        row for row in stats.rows("generator_difference", "difference") if row.method == method
    ]
    differing = _so_many(sum(map(is_significant, pairs)), len(pairs), "pair")
    text = joined(
        sentence(
            "With the method “{}”, the share of hypotheses that matched the paper’s result {} {}.",
            method,
            "ran" if len(rates) > 2 else "was",
            _spread(rates),
        ),
        strict and sentence("At the strict threshold it was {}.", strict),
        sentence("The difference was significant for {} of generators.", differing)
        if pairs
        else "",
    )
    yield Statement("How often models match", text, section="generation")


def _against_baseline(rows: Sequence[Estimate]) -> dict[str, list[Estimate]]:
    """Each other method's differences from the first."""
    baseline = min((row.subject for row in rows), key=method_order, default="")
    found: dict[str, list[Estimate]] = {}
    for row in sorted(rows, key=lambda row: row.method):
        if row.subject == baseline and row.value is not None:
            found.setdefault(row.method, []).append(row)
    return found


def _significant(rows: Sequence[Estimate]) -> str:
    changes = [row.value or 0 for row in rows if is_significant(row)]
    ways = {"higher": sum(each > 0 for each in changes), "lower": sum(each < 0 for each in changes)}
    parts = [
        way if len(rows) == 1 else f"{way} for {_so_many(count, len(rows), 'generator')}"
        for way, count in ways.items()
        if count
    ]
    return f"significantly {' and '.join(parts)}" if parts else "not significantly different"


def _comparisons(rows: Sequence[Estimate], measure: str, unit: Unit) -> Markup:
    return joined(
        *(
            sentence(
                "With “{}” rather than “{}”, {} was {}. The change {} {}.",
                method,
                own[0].subject,
                measure,
                _significant(own),
                "ran" if len(own) > 2 else "was",
                _spread(own, unit),
            )
            for method, own in _against_baseline(rows).items()
        )
    )


def _methods(stats: Statistics) -> Iterator[Statement]:
    rows = stats.rows("method_difference", "difference")
    if text := _comparisons(rows, "the match rate", "points"):
        yield Statement("Whether the method matters", text, section="generation")


def _selection(stats: Statistics) -> Iterator[Statement]:
    lists = stats.rows("selection", "ppv", "final")
    if not (final := stats.leading("selection", "ppv", "final")):
        if unused := [row.method for row in lists if row.denominator == 0]:
            text = f"The rule selected no “{min(unused, key=method_order)}” hypothesis."
            yield Statement("What selection adds", text, section="selection")
        return
    own = [row for row in lists if row.method == final[0].method]
    empty = [row.generator for row in own if row.denominator == 0]
    gains = [stats.beside(row, "ppv_difference", analysis="selection_vs_random") for row in final]
    tested = [gain for gain in gains if gain]
    ahead = _so_many(sum((gain.ci_low or 0) > 0 for gain in tested), len(tested), "generator")
    kept = _briefly([stats.beside(row, "sensitivity") for row in own])
    is_new = all(row.evidence == "new_tasks" for row in final)
    yield Statement(
        "What selection adds",
        joined(
            sentence(
                "Among the “{}” hypotheses that the rule selected, the share that matched {} {}, "
                "against {} before selection.",
                final[0].method,
                "ran" if len(final) > 2 else "was",
                _spread(final),
                _briefly([stats.beside(row, subject="pool") for row in final]),
            ),
            sentence("It selected nothing from {}.", ", ".join(empty)) if empty else "",
            sentence("The interval of its gain over a coin lies above zero for {}.", ahead)
            if tested
            else "",
            _against_one_model(stats, final[0].method),
            kept and sentence("It kept {} of the matches.", kept),
            "" if is_new else sentence("<strong>This is not a test on new tasks.</strong>"),
        ),
        section="selection",
    )


def _against_one_model(stats: Statistics, method: str) -> str:
    gains = [
        row for row in stats.rows("best_single_model", "ppv_difference") if row.method == method
    ]
    if not gains:
        return ""
    return f"Against the best single model’s list, it was {_significant(gains)}."


def _honest_rule(stats: Statistics) -> Iterator[Statement]:
    if not (naive := stats.leading("rule_choice", "naive_ppv")):
        return
    best = _ends(naive)[-1]
    honest, rules = (
        stats.beside(best, "honest_ppv"),
        stats.beside(best, "distinct_rules", subject=""),
    )
    if honest and honest.value is not None and rules:
        text = sentence(
            "Picked with hindsight from {}, the best-looking one has a match rate of {} "
            "for {}. Corrected for that choice, the honest figure is {}.",
            counted(rules.value or 0, "rule"),
            Shown(best),
            best.generator,
            Shown(honest),
        )
        yield Statement("Choosing a rule flatters it", text, section="selection")


def _audit(stats: Statistics) -> Iterator[Statement]:
    if not (scored := stats.get("audit_agreement", "scored")):
        return
    said = []
    for name, judged in (
        ("match rate", stats.leading("match_rate", "rate", "")),
        ("match rate among the selected", stats.leading("selection", "ppv", "final")),
    ):
        pairs = [
            (row, found)
            for row in judged
            if (found := stats.audited(row)) and found.value is not None
        ]
        if pairs:
            naive, corrected = zip(*pairs, strict=True)
            pattern = "Corrected for the judges’ errors, the “{}” {} {} {}, against their {}."
            verb = "ran" if len(pairs) > 2 else "was"
            said.append(
                sentence(pattern, naive[0].method, name, verb, _spread(corrected), _briefly(naive))
            )
    text = joined(
        sentence("People scored {} hypotheses blind.", Shown(scored, "count")),
        *(said or ["That is too few to correct the judges’ figures."]),
    )
    yield Statement("What people found", text, section="judges")


def _claims(stats: Statistics) -> Iterator[Statement]:
    ppv = stats.get("claims", "ppv", subject="unanimous")
    if not ppv or ppv.value is None:
        return
    coin, found = stats.beside(ppv, subject="random_control"), stats.beside(ppv, "sensitivity")
    text = joined(
        sentence(
            "Of claims that all predictors accepted, {} had been confirmed by experiment{}.",
            Shown(ppv),
            sentence(", against {} for a coin", Shown(coin)) if coin else "",
        ),
        sentence("They accepted {} of the confirmed ones.", Shown(found)) if found else "",
    )
    yield Statement("Confirmed or refuted", text, section="forecasts")


def _originality(stats: Statistics) -> Iterator[Statement]:
    rows = stats.rows("originality_difference", "originality")
    if text := _comparisons(rows, "the rating out of 10", "change"):
        yield Statement("Originality of ideas", text, section="generation")
