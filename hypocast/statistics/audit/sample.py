"""Drawing hypotheses for people to score, and the weights that their scores carry."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from pydantic import BaseModel, ConfigDict

from hypocast.digests import content_id, digest
from hypocast.errors import InputError
from hypocast.results import Results
from hypocast.results.rows import AuditRow
from hypocast.statistics.audit.strata import OF_SELECTED, STRATA, judged, strata_of
from hypocast.statistics.view import View

_LEAST_PER_STRATUM = 2


class AuditSample(BaseModel):
    """One draw. It round-trips through JSON, and is not for the eyes of whoever scores."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    seed: int
    strata: dict[str, tuple[str, ...]]
    """Every hypothesis that had a verdict at the time, by stratum."""
    drawn: dict[str, str]
    """The hypothesis behind each row code."""


def draw_sample(
    results: Results, size: int, seed: int, earlier: Sequence[AuditSample] = ()
) -> AuditSample:
    """Draw `size` hypotheses that no earlier sample holds, or all that are left if fewer."""
    if size < 1:
        raise InputError(f"An audit of {size} hypotheses is empty: ask for at least 1.")
    cohort, frame = results.design.cohort, _frame(View(results))
    taken = {id_ for sample in earlier for id_ in sample.drawn.values()}
    left = [[id_ for id_ in ids if id_ not in taken] for ids in frame]
    if not any(left):
        cause = "Earlier samples hold every" if any(frame) else "There is no"
        raise InputError(f"{cause} hypothesis with a verdict, so there is nothing to draw.")
    quotas = _allocate([len(ids) for ids in frame], [len(ids) for ids in left], size)
    drawn = [
        id_
        for ids, quota in zip(left, quotas, strict=True)
        for id_ in sorted(ids, key=lambda id_: digest("audit", seed, len(earlier), id_))[:quota]
    ]
    return AuditSample(
        seed=seed,
        strata={name: tuple(ids) for name, ids in zip(STRATA, frame, strict=True) if ids},
        drawn=dict(sorted((content_id("row", cohort, seed, id_), id_) for id_ in drawn)),
    )


def audit_rows(
    results: Results, samples: Sequence[AuditSample], scores: Mapping[str, int]
) -> list[AuditRow]:
    """All samples as one, for `Results.audit`. `scores` are by row code.

    Hypotheses that stood in the same stratum at every draw had the same chance each time, so
    those drawn from them are one simple random sample. Any that moved, or came later, make strata
    of their own. Any that have left the results leave the audit.
    """
    places = [{id_: name for name, ids in s.strata.items() for id_ in ids} for s in samples]
    stratum = {}
    for id_ in {row.hypothesis_id for row in results.hypotheses} & set().union(*places):
        history = [place.get(id_, "absent") for place in places]
        stratum[id_] = history[0] if len(set(history)) == 1 else " > ".join(history)
    drawn = {id_: code for s in samples for code, id_ in s.drawn.items() if id_ in stratum}
    sizes, counts = Counter(stratum.values()), Counter(stratum[id_] for id_ in drawn)
    return [
        AuditRow(
            hypothesis_id=id_,
            stratum=stratum[id_],
            weight=sizes[stratum[id_]] / counts[stratum[id_]],
            score=scores.get(code),
        )
        for id_, code in sorted(drawn.items())
    ]


def _frame(view: View) -> list[list[str]]:
    frame: list[list[str]] = [[] for _ in STRATA]
    for id_, stratum, known in zip(view.index, strata_of(view), judged(view), strict=True):
        if known:
            frame[stratum].append(id_)
    return frame


def _allocate(sizes: Sequence[int], left: Sequence[int], size: int) -> list[int]:
    """How many more to draw from each stratum.

    Over all samples, each stratum first gets two. Then half go to selected hypotheses, for the
    PPV, and half to the rest, for the match rate; on each side by the square root of a stratum's
    size, which serves small strata without starving large ones.
    """
    share = np.sqrt(sizes)
    for side in (OF_SELECTED, ~OF_SELECTED):
        share[side] /= max(share[side].sum(), 1)
    before = np.subtract(sizes, left)
    held = before.copy()
    for _ in range(min(size, sum(left))):
        claim = share / (held + 0.5) + 2 * np.maximum(_LEAST_PER_STRATUM - held, 0)
        held[np.argmax(np.where(held < sizes, claim, -1))] += 1
    return [int(quota) for quota in held - before]
