"""A check on the judges that uses no model: does a hypothesis name the key elements?"""

import re
from collections.abc import Iterator

import numpy as np

from hypocast.statistics.estimate import THRESHOLDS, Estimate, Rows
from hypocast.statistics.measures import auc
from hypocast.statistics.samples import WHY_UNDEFINED, Sample
from hypocast.statistics.view import View

_WORD = re.compile(r"[^\W_]+")
_FUNCTION_WORDS = frozenset(
    _WORD.findall(
        "a an the and or but nor of in on at to for from by with without within into onto via as "
        "than through during after before between among under over upon is are was were be been "
        "being has have had do does did that which this these those it its their they not s"
    )
)


def content_words(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(text.casefold())) - _FUNCTION_WORDS


def share_named(text: str, elements: list[frozenset[str]]) -> float:
    """The share of elements with at least two thirds of their content words in the text."""
    words = content_words(text)
    return sum(3 * len(element & words) >= 2 * len(element) for element in elements) / len(elements)


def lexical_check(view: View) -> Iterator[Estimate]:
    elements = {
        task.task_id: [words for text in task.key_elements if (words := content_words(text))]
        for task in view.results.tasks
    }
    for method in sorted({group.method for group in view.original_groups}):
        share = np.full(len(view.hypotheses), np.nan)
        for group in (group for group in view.original_groups if group.method == method):
            share[group.span] = [
                share_named(row.text, elements[row.task_id])
                if row.text and elements.get(row.task_id)
                else np.nan
                for row in view.hypotheses[group.span]
            ]
        sample = Sample(view.bootstrap, view.task, ~np.isnan(share))
        for threshold in THRESHOLDS:
            rows = Rows("lexical", method=method, threshold=threshold, n_tasks=sample.clusters)
            match = view.outcomes.match[threshold]
            table = sample.confusion(share > 0, match)
            for metric, named, unnamed, measure in (
                ("named_in_matches", table.true_yes, table.false_no, "sensitivity"),
                ("named_in_non_matches", table.false_yes, table.true_no, "specificity"),
            ):
                yield rows.ratio(metric, named, named + unnamed, WHY_UNDEFINED[measure])
            yield from table.estimates(rows, ("odds_ratio",))
            yield rows.estimate(
                "auc", auc(sample, share, match), "Only one kind of outcome occurs."
            )
