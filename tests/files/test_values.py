import pytest

from hypocast.files.lists import split_items
from hypocast.files.values import is_missing, parse_integer, parse_number, parse_yes_no


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("0.85", 0.85),
        ("0,85", 0.85),
        ("85 %", 0.85),
        ("8.5E-01", 0.85),
        ("−3", -3),
        ("1 234,5", 1234.5),
        ("1,234.5", 1234.5),
        ("1.234.567", 1234567),
    ],
)
def test_numbers(text, number):
    assert parse_number(text) == number


@pytest.mark.parametrize(
    ("parse", "text", "cause"),
    [
        (parse_number, "1,234", "could be 1234 or 1.234"),
        (parse_number, "inf", "not a number"),
        (parse_number, "1e999", "too large"),
        (parse_integer, "2.5", "not a whole number"),
        (parse_yes_no, "maybe", "neither yes nor no"),
    ],
)
def test_a_doubtful_value_is_refused_with_its_cause(parse, text, cause):
    with pytest.raises(ValueError, match=cause):
        parse(text)


def test_yes_and_no():
    assert all(map(parse_yes_no, ["Yes", "TRUE", "1.0", "да"]))
    assert not any(map(parse_yes_no, ["no", "False", "0", "Нет"]))


def test_marks_for_no_value():
    assert all(map(is_missing, ["", " NA ", "#N/A", "null"]))
    assert not any(map(is_missing, ["0", "no", "Na"]))


@pytest.mark.parametrize(
    "cell",
    [
        "IL-6 (blood; liver); 2,4-D",
        "IL-6 (blood; liver) | 2,4-D",
        "1. IL-6 (blood; liver)\n2. 2,4-D",
        "• IL-6 (blood; liver);\n\n• 2,4-D",
        '["IL-6 (blood; liver)", "2,4-D"]',
    ],
)
def test_lists_in_a_cell(cell):
    assert split_items(cell) == ["IL-6 (blood; liver)", "2,4-D"]
