"""How well a study's models judge evidence, on PubMedQA (Jin et al., 2019; MIT licence).

Run as `python benchmarks/evidence_judges.py pqal.jsonl --study DIR [--model NAME] [--items N]`.
Each question becomes the hypothesis that its answer is yes, and is put with its own abstract
through the prompt and the quotation check of follow-up. The annotators' yes, no and maybe stand
for `supports`, `contradicts` and `mixed`. Decoys pair a question with another paper's abstract, and
must be found to be no test.

Calls go through the study's ledger and budget. The papers are old, so a model may remember them.
"""

import argparse
import asyncio
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from scipy.stats import binomtest

from hypocast.concurrency import finish_all
from hypocast.digests import digest
from hypocast.errors import HypocastError, InputError
from hypocast.files.decoding import decode
from hypocast.files.opening import read_saved
from hypocast.follow_up.assessing import Case, finding_of, judge
from hypocast.follow_up.tables import CONDITIONS
from hypocast.models.asking import Asking
from hypocast.models.caller import open_caller
from hypocast.settings.loading import nearest
from hypocast.study.study import Study, open_study

DUE = {"yes": "supports", "no": "contradicts", "maybe": "mixed"}
CRITERIA = dict.fromkeys(CONDITIONS, "As the hypothesis names it. If it names none, any will do.")


@dataclass(frozen=True)
class Item:
    pmid: str
    case: Case
    due: str


def read_items(path: Path, *, with_conclusion: bool) -> list[Item]:
    """In the order of a hash, so that a larger sample holds every smaller one."""
    items = []
    for number, line in enumerate(decode(read_saved(path), path).split("\n"), 1):
        try:
            items += [_item(json.loads(line), with_conclusion)] if line.strip() else []
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{path}, line {number}, is no PubMedQA item: {error}") from None
    return sorted(items, key=lambda item: digest(item.pmid))


def _item(row: dict[str, Any], with_conclusion: bool) -> Item:
    case = Case(
        question="",
        hypothesis=f"The answer to this question is yes: {row['QUESTION']}",
        title="",
        abstract=" ".join([*row["CONTEXTS"], *[row["LONG_ANSWER"]] * with_conclusion]),
        **CRITERIA,
    )
    return Item(str(row["pmid"]), case, DUE[row["final_decision"]])


def decoys(items: Sequence[Item], count: int) -> list[Item]:
    return [
        Item(other.pmid, replace(item.case, abstract=other.case.abstract), "no_test")
        for item, other in pairwise(items[: count + 1])
    ]


def share(count: int, total: int) -> dict[str, object]:
    if not total:
        return {"count": 0, "of": 0, "share": None, "ci": None}
    interval = binomtest(count, total).proportion_ci(method="wilson")
    ci = [round(float(end), 3) for end in interval]
    return {"count": count, "of": total, "share": round(count / total, 3), "ci": ci}


def scores(pairs: Sequence[tuple[str, str | None]]) -> dict[str, object]:
    """From what was due and what was found. No answer is counted apart, never as a wrong one."""
    answered = [(due, found) for due, found in pairs if found]
    real = [(due, found) for due, found in answered if due != "no_test"]
    clear = [(due, found) for due, found in real if due != "mixed"]
    false = [found for due, found in answered if due == "no_test"]
    commonest = max(Counter(due for due, _ in real).values(), default=0)
    return {
        "answered": share(len(answered), len(pairs)),
        "accuracy": share(sum(due == found for due, found in real), len(real)),
        "always_the_commonest_label": share(commonest, len(real)),
        "reversed": share(
            sum({due, found} == {"supports", "contradicts"} for due, found in clear), len(clear)
        ),
        "decoys_taken_for_tests": share(sum(found != "no_test" for found in false), len(false)),
        "due_and_found": Counter(sorted(f"{due}: {found or 'no answer'}" for due, found in pairs)),
    }


async def score_model(study: Study, model: str, items: Sequence[Item]) -> dict[str, object]:
    if model not in study.settings.models:
        raise InputError(f"There is no model `{model}`. {nearest(model, study.settings.models)}")
    async with open_caller(study.settings, study.ledger, study.secrets) as caller:
        asking = Asking(caller, study.prompts, study.settings, "pubmedqa")
        answers = await finish_all(judge(asking, model, item.pmid, item.case) for item in items)
    found = [finding_of(answer.value) if answer.value else None for answer in answers]
    failures = (
        answer.detail.partition(":")[0] or answer.status for answer in answers if not answer.value
    )
    return {
        "simulated": study.settings.models[model].simulated,
        **scores(list(zip((item.due for item in items), found, strict=True))),
        "why_no_answer": Counter(failures),
        "new_calls": caller.new_calls,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--study", type=Path, default=Path())
    parser.add_argument("--model", action="append", help="Default: the study's evidence judges.")
    parser.add_argument("--items", type=int, default=100)
    parser.add_argument("--decoys", type=int, help="Default: a fifth of the items.")
    parser.add_argument("--without-conclusion", action="store_true", help="PubMedQA's own setting.")
    given = parser.parse_args()
    try:
        items = read_items(given.file, with_conclusion=not given.without_conclusion)[: given.items]
        items += decoys(items, len(items) // 5 if given.decoys is None else given.decoys)
        with open_study(given.study) as study:
            roles = study.settings.roles
            models = given.model or roles.evidence_judges or roles.judges
            results = {name: asyncio.run(score_model(study, name, items)) for name in models}
    except HypocastError as error:
        raise SystemExit(str(error)) from None
    print(json.dumps(results, indent=1))


if __name__ == "__main__":
    main()
