import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hypocast.models import answer_schemas as schemas
from hypocast.models.formats.replies import Reply
from hypocast.models.questions import Unreadable
from hypocast.models.reading import read_answer
from tests.models.examples import NO, YES, question


def read(text, **changes):
    return read_answer(question(**changes), Reply(status="answer", text=text))


@pytest.mark.parametrize(
    ("text", "parsing"),
    [
        (f" {YES}\n", "exact"),
        ('{"reason": "a </think> and a {", "answer": "yes"}', "exact"),
        (f"\ufeff{YES}", "recovered"),
        (f"```json\n{YES}\n```", "recovered"),
        (f"<think>Perhaps {NO}</think>{YES}", "recovered"),
        (f"Perhaps {NO}</think>\n{YES}", "recovered"),
        (f"A draft: {NO}\nOn reflection: {YES}", "recovered"),
        (f'The set {{a, b}} and {{"x": }} suggest {YES}, see {{"source": 1}}.', "recovered"),
    ],
)
def test_the_final_answer_is_found(text, parsing):
    reading = read(text)
    assert (reading.status, reading.value, reading.parsing) == ("answer", "yes", parsing)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "yes",
        '"yes"',
        f"[{YES}, {NO}]",
        YES[:-5],
        f"<think>Perhaps {YES}",
        f"<think>Perhaps {YES}</think>I cannot say.",
        f"A draft: {YES} Final: {NO[:-1]}",
        f"A draft: {YES} Final: {{'reason': 'because', 'answer': 'no'}}",
        f'A draft: {YES} Final: {{"answer": "no"}}',
        '{"reason": "because", "answer": "maybe"}',
        '{"reason": "", "answer": "yes"}',
        '{"reason": "because", "answer": "no", "answer": "yes"}',
        '{"reason": "half \\ud83d", "answer": "yes"}',
        '{"reason": NaN, "answer": "yes"}',
        pytest.param('{"reason": ' + "9" * 5000 + "}", id="endless number"),
        pytest.param('{"reason": ' * 5000, id="endless nesting"),
    ],
)
def test_anything_doubtful_is_unreadable_and_has_no_value(text):
    reading = read(text)
    assert (reading.status, reading.value) == ("unreadable", None)
    assert reading.detail


def test_a_score_may_have_a_decimal_point_but_no_fraction():
    scored = {"schema": schemas.answer("x", score=schemas.whole_number(0, 5)), "read": repr}
    assert read('{"score": 3.0}', **scored).value == "{'score': 3}"
    for score in "3.5", "true", '"3"':
        assert read(f'{{"score": {score}}}', **scored).status == "unreadable"


def test_the_question_has_the_last_word():
    def refuse(_):
        raise Unreadable("says nothing")

    assert read(YES, read=refuse).detail == "says nothing"


def test_a_reply_that_was_cut_off_is_no_answer_even_if_it_parses():
    assert read_answer(question(), Reply(status="truncated", text=YES)).value is None


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.lists(st.sampled_from([*'{}[]":,\\ 1', "<think>", "</think>", '"answer"', NO])))
def test_no_reasoning_can_overrule_the_final_answer(pieces):
    assert read(f"<think>{''.join(pieces)}</think>{YES}").value == "yes"
    assert read("".join(pieces)).value in ("no", None)
