"""Checks that comparisons are fair."""

from collections.abc import Iterator

from hypocast.generation.schemes import load_scheme
from hypocast.generation.tables import GENERATION_SETS
from hypocast.judging.outcomes import OUTCOMES
from hypocast.pipeline.checking import Check, Finding, finding
from hypocast.pipeline.work import Made, Work
from hypocast.statistics.estimate import STATISTICS
from hypocast.study.overlap import role_overlaps

_LEAST_RATIO, _MOST_RATIO = 0.9, 1.15


def _outside_judges(work: Work, made: Made) -> Finding:
    vendors = {name: m.vendor.casefold() for name, m in work.study.models(work.cohort).items()}
    pairs = {(row.generator, judge) for row in made.rows(OUTCOMES) for judge in row.judges}
    return finding(
        (
            f"{judge} decides outcomes of {generator}, and both are from {vendors[judge]}."
            for generator, judge in sorted(pairs)
            if vendors[judge] == vendors[generator]
        ),
        otherwise="No outcome counts a judge from the generator's vendor.",
        status="warned" if work.study.allows_same_vendor(work.cohort) else "failed",
    )


def _token_ratios(work: Work, made: Made) -> Iterator[tuple[str, float]]:
    """Over the tasks for which both schemes gave hypotheses and a token count."""
    tokens: dict[str, dict[str, int]] = {}
    for each in made.rows(GENERATION_SETS):
        if each.size and each.output_tokens:
            tokens.setdefault(each.method, {})[each.task_id] = each.output_tokens
    for method, own in sorted(tokens.items()):
        target = load_scheme(work.study.prompts, method).match_tokens_of or ""
        if common := own.keys() & tokens.get(target, {}).keys():
            ratio = sum(own[task] for task in common) / sum(tokens[target][task] for task in common)
            yield f"{method} generated {ratio:.2f} times the tokens of {target}.", ratio


def _tokens_match(work: Work, made: Made) -> Finding:
    ratios = dict(_token_ratios(work, made))
    return finding(
        (text for text, ratio in ratios.items() if not _LEAST_RATIO <= ratio <= _MOST_RATIO),
        otherwise=" ".join(ratios) or "No two schemes are to be matched.",
        status="warned",
    )


def _roles_are_apart(work: Work, made: Made) -> Finding:
    overlaps = role_overlaps(work.study, work.cohort)
    return finding(overlaps, otherwise="No model or vendor has two such roles.", status="warned")


OUTSIDE_JUDGES = Check(
    OUTCOMES, "outside_judges", "No outcome counts the generator's own vendor.", _outside_judges
)
TOKENS_MATCH = Check(
    GENERATION_SETS,
    "tokens_match",
    f"A scheme that matches another's tokens has {_LEAST_RATIO} to {_MOST_RATIO} times as many.",
    _tokens_match,
    blocking=False,
)
ROLES_ARE_APART = Check(
    STATISTICS,
    "roles_are_apart",
    "No model or vendor is both judge and predictor, or both task writer and generator.",
    _roles_are_apart,
    blocking=False,
)
