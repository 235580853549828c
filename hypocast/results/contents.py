"""Everything that one cohort's analysis needs, wherever it came from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from hypocast.results import rows
from hypocast.results.design import Design
from hypocast.storage.schema import Table

DESIGN_FILE = "analysis.yaml"

# Each file comes after those it refers to, and has a field of the same name in `Results`.
FILES: tuple[Table[Any], ...] = (
    rows.MODELS,
    rows.TASKS,
    rows.HYPOTHESES,
    rows.SETS,
    rows.VERDICTS,
    rows.PREDICTIONS,
    rows.CLAIMS,
    rows.CLAIM_PREDICTIONS,
    rows.RANDOM_CONTROL,
    rows.IDEAS,
    rows.IDEA_RATINGS,
    rows.HYPOTHESIS_RATINGS,
    rows.AUDIT,
)


@dataclass(frozen=True, kw_only=True)
class Results:
    """One cohort's rows, in any order. A file that is absent has no rows."""

    design: Design = field(default_factory=Design)
    models: Sequence[rows.ModelRow] = ()
    tasks: Sequence[rows.TaskRow] = ()
    hypotheses: Sequence[rows.HypothesisRow] = ()
    sets: Sequence[rows.SetRow] = ()
    verdicts: Sequence[rows.VerdictRow] = ()
    predictions: Sequence[rows.PredictionRow] = ()
    claims: Sequence[rows.ClaimRow] = ()
    claim_predictions: Sequence[rows.ClaimPredictionRow] = ()
    random_control: Sequence[rows.CoinRow] = ()
    ideas: Sequence[rows.IdeaRow] = ()
    idea_ratings: Sequence[rows.IdeaRatingRow] = ()
    hypothesis_ratings: Sequence[rows.HypothesisRatingRow] = ()
    audit: Sequence[rows.AuditRow] = ()

    @property
    def simulated(self) -> bool:
        return self.design.simulated or any(model.simulated for model in self.models)

    def rows_of(self, table: Table[Any]) -> Sequence[Any]:
        found: Sequence[Any] = getattr(self, table.name)
        return found
