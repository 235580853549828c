"""Every analysis of a cohort, with what it needs."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from operator import attrgetter

from hypocast.results import Results
from hypocast.statistics import audit, comparisons, match_rates, predictors, robustness, rule_search
from hypocast.statistics.agreement import judge_agreement
from hypocast.statistics.claims import claims
from hypocast.statistics.controls import equal_length_controls, unmatched_coins
from hypocast.statistics.corpus import whole_corpus
from hypocast.statistics.estimate import Estimate, in_key_order, skipped
from hypocast.statistics.hints import hints
from hypocast.statistics.lexical import lexical_check
from hypocast.statistics.originality import originality
from hypocast.statistics.selected_vs_rejected import selected_against_rejected
from hypocast.statistics.selection import selection_stages
from hypocast.statistics.selection_differences import (
    selection_between_generators,
    selection_between_versions,
)
from hypocast.statistics.view import View


@dataclass(frozen=True)
class _Need:
    met: Callable[[View], object]
    otherwise: str


@dataclass(frozen=True)
class _Analysis:
    name: str
    run: Callable[[View], Iterable[Estimate]]
    needs: tuple[_Need, ...]
    if_no_rows: str = ""
    """Stated when it has nothing to say; empty for analyses that most studies have no use for."""


def _any_produced(view: View) -> bool:
    said = (row.status in ("complete", "short") for row in view.results.sets)
    return bool(view.results.hypotheses) or any(said)


def _file(name: str) -> _Need:
    return _Need(attrgetter(f"results.{name}"), f"There are no rows of {name}.csv.")


_ASKED = _Need(attrgetter("groups"), "There are no rows of hypotheses.csv.")
_VENDORS = _Need(
    lambda view: view.vendors or view.design.deciding_judges,
    "There are no rows of models.csv, so the judges from other vendors are unknown.",
)
# Where every set was refused there is nothing to score, and the rate is known all the same.
_VERDICTS = _Need(
    lambda view: view.results.verdicts or not _any_produced(view), _file("verdicts").otherwise
)
_SCORED = (_ASKED, _VERDICTS, _VENDORS)
_JUDGED = (*_SCORED, _Need(attrgetter("judged_groups"), "No outcome is decided."))
_FORECAST = (*_JUDGED, _file("predictions"))
_RULE = _Need(attrgetter("design.selection"), "No selection rule is set.")
_ANY_RULE = _Need(attrgetter("design.named_rules"), _RULE.otherwise)
_SELECTED = (*_FORECAST, _RULE)
_HINTS = _Need(lambda view: (view.hints >= 0).any(), "No task has a hint rating.")
_TEXTS = _Need(
    lambda view: (
        any(row.key_elements for row in view.results.tasks)
        and any(row.text for row in view.hypotheses)
    ),
    "It needs the hypotheses' texts and the tasks' key elements.",
)
_NO_POOL = "No judged set has short forecasts from all of the rule's predictors."

_ANALYSES = (
    _Analysis("match_rate", match_rates.match_rates, _SCORED),
    _Analysis("first_hypothesis", match_rates.first_hypotheses, _JUDGED),
    _Analysis("method_difference", comparisons.method_differences, _JUDGED, "Only one method."),
    _Analysis(
        "method_difference_clean", comparisons.without_interrupted_sets, (*_JUDGED, _file("sets"))
    ),
    _Analysis(
        "generator_difference", comparisons.generator_differences, _JUDGED, "Only one generator."
    ),
    _Analysis(
        "repeat_generation", comparisons.repeated_generation, _JUDGED, "No generator was repeated."
    ),
    _Analysis("match_rate_panel", comparisons.panel_versions, _SCORED),
    _Analysis("tokens", match_rates.token_ratios, (_file("sets"),), "No set has a token count."),
    _Analysis("hint_rate", hints, (*_JUDGED, _HINTS)),
    _Analysis("judge_agreement", judge_agreement, (_ASKED, _file("verdicts"))),
    _Analysis("originality", originality, (_file("idea_ratings"), _file("models"))),
    _Analysis("predictor", predictors.predictors, _FORECAST, "No judged set was answered in full."),
    _Analysis("predictor_difference", predictors.predictor_differences, _FORECAST),
    _Analysis("claims", claims, (_file("claims"),)),
    _Analysis("corpus", whole_corpus, _FORECAST),
    _Analysis("selection", selection_stages, (_file("predictions"), _ANY_RULE), _NO_POOL),
    _Analysis("random_control", unmatched_coins, (_file("random_control"),)),
    _Analysis("selection_generator_difference", selection_between_generators, _SELECTED),
    _Analysis("selection_rule_difference", selection_between_versions, _SELECTED),
    _Analysis("random_list", equal_length_controls, _SELECTED, _NO_POOL),
    _Analysis("selection_low_hint", robustness.low_hint, (*_SELECTED, _HINTS), _NO_POOL),
    _Analysis(
        "selection_without_judge",
        robustness.each_judge_left_out,
        _JUDGED,
        "One judge decides alone.",
    ),
    _Analysis("selection_without_own_vendor", robustness.without_own_vendor, _SELECTED, _NO_POOL),
    _Analysis(
        "repeat_forecasts",
        robustness.repeated_forecasts,
        (_file("predictions"),),
        "No predictor was repeated.",
    ),
    _Analysis("selected_vs_rejected", selected_against_rejected, _SELECTED, _NO_POOL),
    _Analysis("rule_search", rule_search.estimates, _FORECAST),
    _Analysis("audit", audit.estimates, (*_JUDGED, _file("audit"))),
    _Analysis("lexical", lexical_check, (*_JUDGED, _TEXTS)),
)


def compute_statistics(results: Results) -> list[Estimate]:
    """Every estimate that the results allow, in the order of the table's key.

    An analysis that cannot be run leaves a row whose `analysis` is `skipped`, whose `subject`
    names it and whose `note` gives the reason.
    """
    view = View(results)
    seed, simulated = view.settings.seed, results.simulated
    found = (row for analysis in _ANALYSES for row in _run(analysis, view))
    return in_key_order(replace(row, seed=seed, simulated=simulated) for row in found)


def _run(analysis: _Analysis, view: View) -> Iterator[Estimate]:
    if unmet := next((need for need in analysis.needs if not need.met(view)), None):
        yield skipped(analysis.name, unmet.otherwise)
    elif rows := list(analysis.run(view)):
        yield from rows
    elif analysis.if_no_rows:
        yield skipped(analysis.name, analysis.if_no_rows)
