"""Single predictors, on hypotheses and on claims."""

from hypocast.report.exhibits import GROUP_COLUMNS, Column, Figure, Section, Table
from hypocast.report.figures.curves import draw_prevalence
from hypocast.report.lookup import Statistics, group_of
from hypocast.report.numbers import Shown
from hypocast.statistics.estimate import Estimate

_FOUR = {"ppv": "PPV", "npv": "NPV", "sensitivity": "Sensitivity", "specificity": "Specificity"}
_FOUR_COLUMNS = [Column(title, "percent") for title in _FOUR.values()]
_COMBINED = {
    "own": "the generator itself",
    "any": "any says yes",
    "majority": "most say yes",
    "unanimous": "all say yes",
    "random_control": "a fair coin",
    "favourable": "the favourable direction",
}
_AT = "ppv_at_"


def forecasts_section(stats: Statistics) -> Section:
    return Section(
        "forecasts",
        "Forecasts",
        "Predictors say whether each hypothesis will be confirmed, without seeing the paper. PPV "
        "is the share of a “yes” that was right, NPV the share of a “no” that was right, and "
        "sensitivity the share of all true items that got a “yes”.",
        [_prompts(stats), _claims(stats), _prevalence(stats)],
    )


def _models_first(rows: list[Estimate]) -> list[Estimate]:
    places = {name: at for at, name in enumerate(_COMBINED, 1)}
    return sorted(rows, key=lambda row: places.get(row.subject, 0))


def _prompts(stats: Statistics) -> Table:
    return Table(
        name="prompts",
        title="PPV of the short question and of the detailed instruction",
        caption="On the sets that the predictor answered both ways, at the main threshold. The "
        "short question asks whether a hypothesis will be confirmed; the detailed instruction asks "
        "whether to test it. AUC is that of the probability stated under the detailed instruction.",
        columns=[
            *GROUP_COLUMNS,
            Column("Predictor"),
            Column("Detailed", "percent"),
            Column("Short", "percent"),
            Column("Short less detailed", "points"),
            Column("AUC", "score"),
        ],
        rows=[
            [
                *group_of(row),
                row.subject,
                stats.beside(row, "ppv", subject=f"{row.subject}:detailed"),
                stats.beside(row, "ppv", subject=f"{row.subject}:short"),
                row,
                stats.beside(row, "auc", analysis="predictor_detailed"),
            ]
            for row in stats.rows("prompt_difference", "ppv_difference")
        ],
        if_empty=stats.why_not("predictor", "No predictor answered both prompts."),
    )


def _claims(stats: Statistics) -> Table:
    return Table(
        name="claims",
        title="Forecasts for confirmed and refuted claims",
        caption="Each paper gives one claim that a measurement confirmed and one that it refuted. "
        "Half the claims are therefore true, and PPV is higher here than it would be among new "
        "hypotheses. Intervals are over papers.",
        columns=[Column("Answer by"), *_FOUR_COLUMNS, Column("Balanced accuracy", "percent")],
        rows=[
            [
                _COMBINED.get(row.subject, row.subject),
                *(stats.beside(row, metric) for metric in (*_FOUR, "balanced_accuracy")),
            ]
            for row in _models_first(stats.rows("claims", "ppv"))
        ],
        if_empty=stats.why_not("claims", "No claim was answered."),
    )


def _prevalence(stats: Statistics) -> Figure | None:
    curves: dict[str, dict[float, Estimate]] = {}
    for subject in ("unanimous", "majority", "any"):
        for metric in stats.metrics("claims_prevalence"):
            row = stats.get("claims_prevalence", metric, subject=subject)
            if row and row.value is not None:
                curves.setdefault(_COMBINED[subject], {})[float(metric.removeprefix(_AT))] = row
    if not curves:
        return None
    name, first = next(iter(curves.items()))
    return Figure(
        name="ppv-by-prevalence",
        title="PPV falls when true claims are rare",
        caption="A projection, not a measurement: it assumes that the sensitivity and specificity "
        f"found on the claims hold at any prevalence. The band is the 95% interval of “{name}”.",
        description=f"When {name}, PPV is "
        + ", ".join(f"{Shown(first[x]).value} at a prevalence of {x:.1%}" for x in sorted(first)),
        svg=draw_prevalence(curves, simulated=stats.simulated),
    )


def predictors_table(stats: Statistics) -> Table:
    return Table(
        name="predictors",
        title="Each predictor alone, on the short question",
        caption="Main threshold. A gap is a task whose set the predictor did not answer in full; "
        "it is left out, never taken as a “no”.",
        columns=[*GROUP_COLUMNS, Column("Predictor"), *_FOUR_COLUMNS, Column("Gaps", "count")],
        rows=[
            [*group_of(row), row.subject, *(stats.beside(row, m) for m in (*_FOUR, "gap_tasks"))]
            for row in stats.rows("predictor_short", "ppv")
            if row.subject != "random_control"
        ],
        folded=True,
    )


def corpus_table(stats: Statistics) -> Table:
    return Table(
        name="corpus",
        title="Agreement of predictors over all generators and methods",
        caption="Main threshold. The votes are those of predictors that neither generated nor "
        "judged the hypothesis, unless a note says otherwise.",
        columns=[Column("Answer by"), *_FOUR_COLUMNS, Column("Enrichment", "times")],
        rows=[
            [_COMBINED[row.subject], *(stats.beside(row, m) for m in (*_FOUR, "enrichment"))]
            for row in _models_first(stats.rows("corpus", "ppv"))
        ],
        folded=True,
    )
