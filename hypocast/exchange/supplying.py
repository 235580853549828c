"""A results folder's rows as the tables of a cohort, each marked as imported."""

import dataclasses
from collections import Counter, defaultdict
from typing import Any

from hypocast.claims.tables import CLAIM_COINS, CLAIM_PREDICTIONS, CLAIMS
from hypocast.cohort.tables import ANSWER_KEYS, COHORT_LOG, TASKS, LogEntry
from hypocast.digests import content_id
from hypocast.forecasting.coins import RANDOM_CONTROL
from hypocast.forecasting.predictions import PREDICTIONS
from hypocast.generation.tables import GENERATION_SETS, GENERATIONS
from hypocast.judging.verdicts import VERDICTS
from hypocast.literature.identifiers import normalise_pmid
from hypocast.originality.tables import HYPOTHESIS_RATINGS, IDEA_RATINGS, IDEAS
from hypocast.results import Results, rows
from hypocast.storage.schema import Row, Table

Tables = dict[Table[Any], list[Any]]
_SetKey = tuple[str, str, str]

# Kept as they came too, since the cohort's tables fill in what these may leave unsaid.
_AS_THEY_CAME = (rows.MODELS, rows.HYPOTHESES, rows.SETS, rows.AUDIT)


def cohort_tables(results: Results) -> Tables:
    return {
        **{table: list(results.rows_of(table)) for table in _AS_THEY_CAME},
        **_tasks(results),
        **_generations(results),
        **_coins(results),
        VERDICTS: [
            _row(VERDICTS, each, status="unreadable" if each.score is None else "answer")
            for each in results.verdicts
        ],
        PREDICTIONS: [
            _row(PREDICTIONS, each, status=_status(each)) for each in results.predictions
        ],
        CLAIMS: [_row(CLAIMS, each) for each in results.claims],
        CLAIM_PREDICTIONS: [
            _row(CLAIM_PREDICTIONS, each, status="answered" if each.answer else "gap")
            for each in results.claim_predictions
        ],
        IDEAS: [_row(IDEAS, each) for each in results.ideas],
        IDEA_RATINGS: [_row(IDEA_RATINGS, each) for each in results.idea_ratings],
        HYPOTHESIS_RATINGS: [_row(HYPOTHESIS_RATINGS, each) for each in results.hypothesis_ratings],
    }


def _row(table: Table[Row], source: Any, **more: object) -> Row:
    """Takes every column that the two rows share."""
    shared = {field.name for field in dataclasses.fields(source)} & {c.name for c in table.columns}
    values = {name: getattr(source, name) for name in shared} | more | {"imported": True}
    return table.row_type(**values)


def _status(row: rows.PredictionRow) -> rows.ForecastStatus:
    if row.answer:
        return "answered"
    return row.status if row.status in ("not_asked", "ineligible") else "gap"


def _tasks(results: Results) -> Tables:
    tables: Tables = {TASKS: [], ANSWER_KEYS: [], COHORT_LOG: []}
    met: Counter[str] = Counter()
    for task in sorted(results.tasks, key=rows.TASKS.key_of):
        paper = task.paper_id or task.doi or task.task_id
        met[paper] += 1
        tables[TASKS].append(_row(TASKS, task))
        tables[ANSWER_KEYS].append(
            _row(
                ANSWER_KEYS,
                task,
                paper_id=paper,
                pmid=normalise_pmid(task.paper_id),
                review="unreviewed",
                review_note="Imported without its review.",
                given_hint=task.hint,
            )
        )
        # One paper may give several tasks, and each needs its own line in the log.
        record = paper if met[paper] == 1 else f"{paper}~{task.task_id}"
        tables[COHORT_LOG].append(
            LogEntry(paper_id=record, status="admitted", reason="imported", task_id=task.task_id)
        )
    return tables


def _generations(results: Results) -> Tables:
    members: dict[_SetKey, list[rows.HypothesisRow]] = defaultdict(list)
    for each in sorted(results.hypotheses, key=lambda h: (h.position or 0, h.hypothesis_id)):
        members[each.task_id, each.generator, each.method].append(each)
    listed = {(each.task_id, each.generator, each.method): each for each in results.sets}
    tables: Tables = {GENERATIONS: [], GENERATION_SETS: []}
    for key in sorted({*members, *listed}):
        set_id, size = content_id("s", *key), len(members[key])
        given = listed.get(key) or rows.SetRow(
            task_id=key[0],
            generator=key[1],
            method=key[2],
            status="complete" if size == results.design.set_size else "short",
        )
        tokens = given.generated_tokens
        tables[GENERATION_SETS].append(
            _row(GENERATION_SETS, given, set_id=set_id, size=size, output_tokens=tokens)
        )
        tables[GENERATIONS] += (
            _row(GENERATIONS, each, set_id=set_id, position=each.position or place)
            for place, each in enumerate(members[key], 1)
        )
    return tables


def _coins(results: Results) -> Tables:
    hypotheses = {each.hypothesis_id for each in results.hypotheses}
    claims, coins = {each.claim_id for each in results.claims}, results.random_control
    return {
        RANDOM_CONTROL: [
            _row(RANDOM_CONTROL, coin, hypothesis_id=coin.item_id)
            for coin in coins
            if coin.item_id in hypotheses
        ],
        CLAIM_COINS: [
            _row(CLAIM_COINS, coin, claim_id=coin.item_id)
            for coin in coins
            if coin.item_id in claims
        ],
    }
