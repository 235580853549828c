"""The findings of a cohort in sentences."""

from collections.abc import Iterator

from hypocast.report.exhibits import Statement, joined, sentence
from hypocast.report.lookup import Statistics, is_significant, method_order
from hypocast.report.numbers import Shown, counted
from hypocast.report.ranges import (
    briefly,
    extremes,
    method_comparisons,
    significance,
    so_many,
    spread,
)


def cohort_findings(stats: Statistics) -> list[Statement]:
    makers = (_matches, _methods, _selection, _honest_rule, _audit, _claims, _originality)
    return [statement for make in makers for statement in make(stats)]


def _matches(stats: Statistics) -> Iterator[Statement]:
    if not (rates := stats.leading("match_rate", "rate", "")):
        return
    method = rates[0].method
    strict = briefly([stats.beside(row, threshold="strict") for row in rates])
    pairs = [
        row for row in stats.rows("generator_difference", "difference") if row.method == method
    ]
    differing = so_many(sum(map(is_significant, pairs)), len(pairs), "pair")
    text = joined(
        sentence(
            "With the method “{}”, the share of hypotheses that matched the paper’s result {} {}.",
            method,
            "ran" if len(rates) > 2 else "was",
            spread(rates),
        ),
        strict and sentence("At the strict threshold it was {}.", strict),
        sentence("The difference was significant for {} of generators.", differing)
        if pairs
        else "",
    )
    yield Statement("How often models match", text, section="generation")


def _methods(stats: Statistics) -> Iterator[Statement]:
    rows = stats.rows("method_difference", "difference")
    if text := method_comparisons(rows, "the match rate", "points"):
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
    ahead = so_many(sum((gain.ci_low or 0) > 0 for gain in tested), len(tested), "generator")
    kept = briefly([stats.beside(row, "sensitivity") for row in own])
    is_new = all(row.evidence == "new_tasks" for row in final)
    yield Statement(
        "What selection adds",
        joined(
            sentence(
                "Among the “{}” hypotheses that the rule selected, the share that matched {} {}, "
                "against {} before selection.",
                final[0].method,
                "ran" if len(final) > 2 else "was",
                spread(final),
                briefly([stats.beside(row, subject="pool") for row in final]),
            ),
            sentence("It selected nothing from {}.", ", ".join(empty)) if empty else "",
            sentence("The interval of its gain over a coin toss is above zero for {}.", ahead)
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
    return f"Against the best single model’s list, it was {significance(gains)}."


def _honest_rule(stats: Statistics) -> Iterator[Statement]:
    if not (naive := stats.leading("rule_choice", "naive_ppv")):
        return
    best = extremes(naive)[-1]
    honest, rules = (
        stats.beside(best, "honest_ppv"),
        stats.beside(best, "distinct_rules", subject=""),
    )
    if honest and honest.value is not None and rules:
        text = sentence(
            "Picked afterwards from {}, the best-looking one has a match rate of {} "
            "for {}. Corrected for that choice, the honest figure is {}.",
            counted(rules.value or 0, "rule"),
            Shown(best),
            best.generator,
            Shown(honest),
        )
        yield Statement("The best rule in hindsight", text, section="selection")


def _audit(stats: Statistics) -> Iterator[Statement]:
    if not (scored := stats.get("audit_agreement", "scored")):
        return
    said: list[str] = []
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
            pattern = "The corrected “{}” {} {} {}; by the judges alone, {}."
            verb = "ran" if len(pairs) > 2 else "was"
            said.append(
                sentence(pattern, naive[0].method, name, verb, spread(corrected), briefly(naive))
            )
    text = joined(
        sentence(
            "People scored {} hypotheses blind, to correct the judges’ errors.",
            Shown(scored, "count"),
        ),
        *(said or ["That is too few for a correction."]),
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
            sentence(", against {} for a coin toss", Shown(coin)) if coin else "",
        ),
        sentence("They accepted {} of the confirmed ones.", Shown(found)) if found else "",
    )
    yield Statement("Confirmed or refuted", text, section="forecasts")


def _originality(stats: Statistics) -> Iterator[Statement]:
    rows = stats.rows("originality_difference", "originality")
    if text := method_comparisons(rows, "the rating out of 10", "change"):
        yield Statement("Originality of ideas", text, section="generation")
