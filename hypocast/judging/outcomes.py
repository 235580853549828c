"""Whether each hypothesis matched its paper, by the vote of its deciding judges."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from hypocast.generation.tables import OF_HYPOTHESIS, Hypothesis
from hypocast.judging.majority import Outcome, outcome
from hypocast.judging.panels import Panels
from hypocast.judging.verdicts import Verdict
from hypocast.settings.protocol import Thresholds
from hypocast.storage.schema import Range, Table


@dataclass(frozen=True, kw_only=True)
class HypothesisOutcome:
    """One hypothesis's outcome under one version of the judges' panel."""

    hypothesis_id: Annotated[str, "The hypothesis."]
    version: Annotated[str, "The panel: `original`, or a name from `judging.versions`."]
    generator: Annotated[str, "Who proposed it."]
    judges: Annotated[tuple[str, ...], "The judges whose scores decide."]
    missing: Annotated[int, "How many of them gave no score.", Range(0)]
    main: Annotated[Outcome, "At the main threshold; undecided if a missing score could change it."]
    strict: Annotated[Outcome, "At the strict threshold."]


OUTCOMES = Table(
    "outcomes", HypothesisOutcome, key=("hypothesis_id", "version"), parents=OF_HYPOTHESIS
)


def decide(
    hypotheses: Sequence[Hypothesis],
    verdicts: Sequence[Verdict],
    panels: Panels,
    thresholds: Thresholds,
) -> list[HypothesisOutcome]:
    scored = {(verdict.hypothesis_id, verdict.judge): verdict.score for verdict in verdicts}
    outcomes = []
    for version, by_generator in panels.items():
        # A version that came with an imported cohort has no judges for later generators.
        for hypothesis in (each for each in hypotheses if each.generator in by_generator):
            judges = by_generator[hypothesis.generator]
            scores = [scored.get((hypothesis.hypothesis_id, judge)) for judge in judges]
            outcomes.append(
                HypothesisOutcome(
                    hypothesis_id=hypothesis.hypothesis_id,
                    version=version,
                    generator=hypothesis.generator,
                    judges=judges,
                    missing=scores.count(None),
                    main=outcome(scores, thresholds.main),
                    strict=outcome(scores, thresholds.strict),
                )
            )
    return outcomes
