"""Checks on what was sent to models and what came back."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from hypocast.cohort.tables import ANSWER_KEYS
from hypocast.leakage.secrets import BlindQuestion, Secret
from hypocast.ledger.calls import Call
from hypocast.models.evidence import tool_evidence
from hypocast.models.questions import Question
from hypocast.pipeline.checking import Check, Finding, Screen, finding
from hypocast.pipeline.work import Made, Work
from hypocast.storage.attempts import CheckStatus
from hypocast.storage.partitions import Partition
from hypocast.storage.schema import Table

Secrets = Callable[[Work], Mapping[str, Secret] | None]
"""What each subject's requests must not hold; None where the cohort declares no answer keys."""


def answer_key_secrets(work: Work) -> Mapping[str, Secret] | None:
    """Read past the step's inputs on purpose: no lineage may lead from the keys to this step."""
    if not work.cohort.has_answer_keys:
        return None
    store, partition = work.study.store, Partition(work.partition.cohort)
    keys = store.read(ANSWER_KEYS, partition) if store.stamp(ANSWER_KEYS, partition) else []
    return {key.task_id: key.secret for key in keys}


def leak_check(table: Table[Any], secrets: Secrets = answer_key_secrets) -> Check:
    def screen(work: Work) -> Screen:
        hidden, copied_words = secrets(work), work.settings.task_writing.copied_words

        def objection(question: Question[Any]) -> str | None:
            if hidden is None:
                return None
            if question.subject not in hidden:
                return f"{question.subject} has no answer key to check its request against."
            proposed = question.proposed if isinstance(question, BlindQuestion) else ()
            leak = hidden[question.subject].leak_in(
                question.prompt, copied_words=copied_words, proposed=proposed
            )
            return leak and (
                f"The request to {question.model} about {question.subject} holds {leak}, and was "
                "not sent. Fix the prompt, or reword or exclude the task."
            )

        return objection

    def run(work: Work, made: Made) -> Finding:
        if not work.cohort.has_answer_keys:
            return Finding("passed", "The cohort declares no answer keys.")
        return _verifiable(made, Finding("passed", f"{len(work.calls)} requests were screened."))

    description = "No request holds the reference, title, PMID or DOI. Checked before it is sent."
    return Check(table, "no_leak_in_requests", description, run, screen=screen)


def call_checks(table: Table[Any], *, grows: bool = False) -> tuple[Check, Check]:
    """A table that `grows` keeps its rows for months, so a later model may well have added some."""
    one_id = partial(_one_model_id, status="warned" if grows else "failed")
    return (
        Check(
            table, "no_tools", "No stored request offered a tool; no answer used one.", _no_tools
        ),
        Check(table, "one_model_id", "Each model gave one id in all replies.", one_id, not grows),
    )


def _no_tools(work: Work, made: Made) -> Finding:
    evidence = [(call, why) for call in work.stored_calls if (why := tool_evidence(call))]
    # Such a reply is in quarantine already, and a later attempt took its place.
    counted = [
        f"Call {call.key} to {call.model} about {call.subject}: {why}"
        for call, why in evidence
        if call.status != "tool_use" or call.attempt >= work.settings.attempts
    ]
    if evidence and not counted:
        return Finding("warned", f"{len(evidence)} replies used a tool and were set aside.")
    found = finding(counted, otherwise=f"None in {len(work.stored_calls)} requests and replies.")
    if counted:
        advice = "Turn the model's tools off, then ask again with `hypocast quarantine`."
        return Finding("failed", f"{found.message}\n{advice}")
    return _verifiable(made, found)


def _one_model_id(work: Work, made: Made, status: CheckStatus) -> Finding:
    by_model: dict[str, dict[str, list[Call]]] = defaultdict(lambda: defaultdict(list))
    for call in work.stored_calls:
        if call.model_id:
            by_model[call.model][call.model_id].append(call)
    drifted = (
        f"{model} answered as {' and as '.join(_span(*each) for each in sorted(ids.items()))}. "
        "Pin its `id` to one version, or `hypocast quarantine` the other version's calls by time."
        for model, ids in sorted(by_model.items())
        if len(ids) > 1
    )
    seen = ", ".join(sorted(model_id for ids in by_model.values() for model_id in ids))
    return _verifiable(
        made, finding(drifted, otherwise=seen or "No reply gave an id.", status=status)
    )


def _span(model_id: str, calls: list[Call]) -> str:
    first, last = (f(call.answered_at for call in calls).isoformat() for f in (min, max))
    return f"{model_id} ({len(calls)} replies, {first} to {last})"


def _verifiable(made: Made, found: Finding) -> Finding:
    if found.status == "passed" and (count := made.imported_rows):
        return Finding("not_verifiable", f"{count} rows were imported without their requests.")
    return found
