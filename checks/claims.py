"""Checks on the claims set."""

import json
from collections import defaultdict
from collections.abc import Iterator

from hypocast.claims.quotations import is_quoted
from hypocast.claims.tables import CLAIM_LOG, CLAIMS
from hypocast.claims.wording import tells
from hypocast.cohort.tables import ANSWER_KEYS
from hypocast.pipeline.checking import Check, Finding, finding
from hypocast.pipeline.work import Made, Work
from hypocast.storage.attempts import CheckStatus
from hypocast.storage.partitions import Partition


def _severity(work: Work) -> CheckStatus:
    """An imported study cannot be rerun, so its faults are shown and not refused."""
    return "warned" if work.cohort.origin == "import" else "failed"


def _is_balanced(work: Work, made: Made) -> Finding:
    labels: dict[str, list[str]] = defaultdict(list)
    for claim in made.rows(CLAIMS):
        labels[claim.paper_id].append(claim.label)
    return finding(
        (
            f"Paper {paper} has {found.count('confirmed')} confirmed and "
            f"{found.count('refuted')} refuted claims."
            for paper, found in labels.items()
            if sorted(found) != ["confirmed", "refuted"]
        ),
        otherwise=f"Each of {len(labels)} papers has one confirmed and one refuted claim.",
        status=_severity(work),
    )


def _shares_no_paper(work: Work, made: Made) -> Finding:
    """Reads past the step's inputs on purpose: no lineage may lead from the keys to the claims."""
    store = work.study.store
    tasks = {
        name: f"task {key.task_id} of cohort {cohort}"
        for cohort in work.study.cohorts
        if store.stamp(ANSWER_KEYS, Partition(cohort))
        for key in store.read(ANSWER_KEYS, Partition(cohort))
        for name in filter(None, (key.paper_id, key.pmid, key.doi))
    }
    shared = {
        claim.paper_id: tasks[name]
        for claim in made.rows(CLAIMS)
        for name in filter(None, (claim.paper_id, claim.pmid, claim.doi))
        if name in tasks
    }
    return finding(
        (f"Paper {paper} also gave {task}." for paper, task in shared.items()),
        otherwise="No paper with claims is a task in any cohort.",
        status=_severity(work),
    )


def _quotations_are_real(work: Work, made: Made) -> Finding:
    claims = made.rows(CLAIMS)
    if work.cohort.origin == "import":
        return Finding("not_verifiable", "Imported claims come without their papers.")
    sent = {call.key: json.loads(call.request) for call in work.stored_calls}
    return finding(
        (
            f"The quotation of claim {claim.claim_id} is not in paper {claim.paper_id}."
            for claim in claims
            if not any(
                is_quoted(claim.quotation, text)
                for text in _texts(sent.get(claim.writer_call or ""))
            )
        ),
        otherwise=f"All {len(claims)} are in the text that the writer was sent.",
    )


def _texts(value: object) -> Iterator[str]:
    """Every string of a request, wherever its wire format puts the prompt."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts(each)


def _wording_tells_nothing(work: Work, made: Made) -> Finding:
    otherwise = "Neither length nor negations tell the labels apart."
    return finding(tells(made.rows(CLAIMS)), otherwise=otherwise, status="warned")


def _is_full(work: Work, made: Made) -> Finding:
    settings = work.settings.claims
    wanted = 2 * settings.papers if settings and work.cohort.origin != "import" else 0
    return Finding("passed" if len(made.rows(CLAIMS)) >= wanted else "warned", made.note)


def _dates_are_final(work: Work, made: Made) -> Finding:
    return finding(
        (
            f"Paper {entry.paper_id} is provisional: run `hypocast recheck` once sources have had "
            "time to index it."
            for entry in made.rows(CLAIM_LOG)
            if entry.provisional
        ),
        otherwise="No paper's date is provisional.",
        status="warned",
    )


CLAIM_CHECKS = (
    Check(CLAIMS, "exact_balance", "Each paper has one claim of each label.", _is_balanced),
    Check(CLAIMS, "no_paper_is_a_task", "No paper is shared with any task.", _shares_no_paper),
    Check(CLAIMS, "quotations_are_real", "Each quotation is in its paper.", _quotations_are_real),
    Check(
        CLAIMS,
        "wording_tells_nothing",
        "Length and negations do not tell confirmed claims from refuted ones.",
        _wording_tells_nothing,
        blocking=False,
    ),
    Check(CLAIMS, "set_is_full", "The set has the papers wanted.", _is_full, blocking=False),
    Check(
        CLAIM_LOG,
        "dates_are_final",
        "No paper with claims was checked for preprints too soon to be sure.",
        _dates_are_final,
        blocking=False,
    ),
)
