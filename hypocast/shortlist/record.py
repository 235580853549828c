"""What a rule has shown in this study's cohorts that have answer keys."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from hypocast.pipeline.survey import Survey
from hypocast.results import FrozenRule, Results
from hypocast.selection.freezing import rule_logic
from hypocast.selection.rule import Stages
from hypocast.settings.study import Settings
from hypocast.statistics.estimate import STATISTICS, Estimate, Evidence, Rows
from hypocast.statistics.pooling import POOLED, pooled_statistics
from hypocast.statistics.provenance import weakest
from hypocast.statistics.samples import Sample
from hypocast.statistics.selection import main_selections, stage_estimates
from hypocast.statistics.view import View
from hypocast.study.results import cohort_results

_SHOWN_ON: dict[Evidence | None, str] = {
    "new_tasks": "On tasks that came after the rule was frozen",
    "same_tasks_other_generator": (
        "On the tasks that chose the rule, with other generators, so perhaps too high"
    ),
    "chosen_on_these_data": "On data that may have chosen the rule, so likely too high",
}


@dataclass(frozen=True)
class Measurement:
    """At the main threshold, over all generators and methods. Prints as a statement."""

    precision: Estimate
    sensitivity: Estimate
    base_rate: Estimate

    def __str__(self) -> str:
        of = self.precision
        return (
            f"{'SIMULATED. ' if of.simulated else ''}{_SHOWN_ON[of.evidence]} ({of.n_tasks} "
            f"tasks): precision {_figure(of)}, sensitivity {_figure(self.sensitivity)}; without "
            f"the rule, {_figure(self.base_rate)} of hypotheses matched their paper. {of.note}"
        ).strip()


@dataclass(frozen=True)
class TrackRecord:
    measurements: list[Measurement]
    unfinished: list[str]
    """Cohorts that are left out because their statistics are missing or stale."""

    @property
    def statements(self) -> list[str]:
        found = [str(each) for each in self.measurements] or [
            "The precision and sensitivity of this rule have not been measured in this study."
        ]
        left_out = (
            f"Not counted until `hypocast run` has finished them: {', '.join(self.unfinished)}."
        )
        return [*found, left_out] if self.unfinished else found


def track_record(survey: Survey, rule: FrozenRule) -> TrackRecord:
    """New tasks pooled, if the rule has met any; otherwise each cohort on its own."""
    study, nodes = survey.study, survey.nodes_of(survey.pipeline.maker(STATISTICS.name))
    cohorts = {
        name: _with_only(rule, study.settings, cohort_results(study, study.cohort(name), inputs))
        for node in filter(survey.is_fresh, nodes)
        for name, inputs in [(node.partition.cohort, survey.inputs(node))]
    }
    pooled = [e for e in pooled_statistics(cohorts) if e.analysis == POOLED and not e.generator]
    found = _measurements(pooled) or _measurements(
        row for results in cohorts.values() for row in _whole_cohort(View(results))
    )
    return TrackRecord(found, [n.partition.cohort for n in nodes if not survey.is_fresh(n)])


def _with_only(rule: FrozenRule, settings: Settings, results: Results) -> Results:
    """A name proves nothing: the same rule has the same logic and the same model versions."""
    ids = {each.model: each.id for each in results.models}
    same = [
        each.model_copy(update={"name": rule.name})
        for each in results.design.named_rules.values()
        if rule_logic(each) == rule_logic(rule)
        and all(ids.get(name) in (None, settings.models[name].id) for name in rule.rule.members)
    ]
    only: dict[str, object] = {"selection": same[0] if same else None, "rules": {}}
    return replace(results, design=results.design.model_copy(update=only))


def _whole_cohort(view: View) -> Iterator[Estimate]:
    chosen = [one for one in main_selections(view) if one.group.generator not in view.repeats]
    if not chosen:
        return
    stages = Stages(*np.hstack([list(vars(one.stages).values()) for one in chosen]))
    sample = Sample(view.bootstrap, np.hstack([one.group.task for one in chosen]), stages.pool)
    match = np.hstack([view.match(one.group, "main") for one in chosen])
    undecided = np.hstack([view.undecided(one.group, "main") for one in chosen])
    rows = Rows(
        "selection",
        subject=f"{view.design.cohort}:",
        threshold="main",
        n_tasks=sample.clusters,
        evidence=weakest(one.evidence for one in chosen),
        note=f"Cohort: {view.design.cohort}.",
    )
    for row in stage_estimates(rows, sample, stages, match, undecided):
        yield replace(row, simulated=view.results.simulated)


def _measurements(estimates: Iterable[Estimate]) -> list[Measurement]:
    """Subjects read `label:stage`."""
    main = {(e.subject, e.metric): e for e in estimates if e.threshold == "main"}
    return [
        Measurement(main[f"{label}:final", "ppv"], sensitivity, main[f"{label}:pool", "ppv"])
        for (subject, metric), sensitivity in main.items()
        for label, _, stage in [subject.rpartition(":")]
        if (stage, metric) == ("final", "sensitivity")
    ]


def _figure(estimate: Estimate) -> str:
    counts = f"{estimate.numerator or 0:.0f} of {estimate.denominator or 0:.0f}"
    if estimate.value is None:
        return f"undefined ({counts})"
    if estimate.ci_low is None or estimate.ci_high is None:
        return f"{estimate.value:.0%} ({counts}, no interval)"
    interval = f"{100 * estimate.ci_low:.0f}–{estimate.ci_high:.0%}"
    return f"{estimate.value:.0%} ({counts}, 95% interval {interval})"
