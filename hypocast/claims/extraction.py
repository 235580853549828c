"""From one paper's full text to two reviewed claims, or to the reason why there are none."""

from hypocast.claims.fates import Fate, excluded
from hypocast.claims.tables import Claim, ClaimLogEntry
from hypocast.claims.writing import Draft, Review, review_claim, write_pair
from hypocast.cohort.screening import Exclusion
from hypocast.concurrency import finish_all
from hypocast.digests import content_id
from hypocast.errors import InputError
from hypocast.literature.jats import FullText, fit
from hypocast.models.asking import Asking
from hypocast.models.questions import Answer
from hypocast.settings.claims import ClaimSettings


async def extract(asking: Asking, settings: ClaimSettings, whole: FullText) -> Fate:
    text, paper = fit(whole, settings.max_chars), whole.paper

    def left_out(reason: str, detail: str) -> Fate:
        return excluded(paper.paper_id, Exclusion(reason, detail), text.cut)

    if not text.passages:
        return left_out("too_long", "Not one sentence of it fits in `claims.max_chars`.")
    written = await write_pair(asking, settings, text)
    _refuse_if_retired(written.status, "writer")
    if written.value is None:
        why = f"{written.status}: {written.detail}".rstrip(": ")
        return left_out("no_claims_written", f"The writer's reply was no answer ({why}).")
    if not (drafts := written.value.drafts):
        return left_out("unsuitable", written.value.reason)
    reviews = await finish_all(review_claim(asking, settings, paper.paper_id, d) for d in drafts)
    claims = []
    for draft, review in zip(drafts, reviews, strict=True):
        _refuse_if_retired(review.status, "reviewer")
        if objection := _objection(draft, review):
            return left_out(objection.reason, objection.detail)
        claims.append(
            Claim(
                claim_id=content_id("c", paper.paper_id, draft.text),
                paper_id=paper.paper_id,
                label=draft.label,
                text=draft.text,
                result=draft.result,
                quotation=draft.quotation,
                place=draft.passage.place,
                first_public=paper.first_public,
                title=paper.title,
                pmid=paper.pmid,
                doi=paper.doi,
                writer_call=written.call_key,
                reviewer_call=review.call_key,
            )
        )
    entry = ClaimLogEntry(paper_id=paper.paper_id, status="admitted", reason="passed", cut=text.cut)
    return Fate(entry, tuple(claims))


def _refuse_if_retired(status: str, role: str) -> None:
    if status == "retired":
        raise InputError(
            f"The claims set needs another paper, and its {role} is retired. Name another model "
            f"as `roles.claim_{role}`."
        )


def _objection(draft: Draft, answer: Answer[Review]) -> Exclusion | None:
    review, claim = answer.value, f'the {draft.label} claim ("{draft.text}")'
    if review is None:
        return Exclusion("not_reviewed", f"No usable review of {claim}: {answer.status}.")
    if review.verdict != draft.label:
        detail = f"The reviewer found {claim} {review.verdict}. {review.reason}"
        return Exclusion("label_disputed", detail)
    if not review.stands_alone:
        detail = f"The reviewer found that {claim} does not stand alone. {review.reason}"
        return Exclusion("needs_context", detail)
    return None
