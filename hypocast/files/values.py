"""Numbers and yes-or-no answers as people write them. Anything else raises ValueError."""

import math
import re
import unicodedata
from decimal import Decimal

_MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "-", "–", "—", "н/д", "#н/д"}
_YES = {"yes", "y", "true", "t", "1", "да", "д", "истина", "ja", "wahr", "oui", "vrai", "sí", "si"}
_NO = {"no", "n", "false", "f", "0", "нет", "н", "ложь", "nein", "falsch", "non", "faux"}
_PLAIN = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d{1,3})?")
_GROUPED = re.compile(r"([+-]?[1-9]\d{0,2}([ ,.'’])\d{3}(?:\2\d{3})*)((?!\2)[.,]\d+)?")


def is_missing(text: str) -> bool:
    """Whether a cell is empty, or holds one of the usual marks for no value."""
    return text.strip().casefold() in _MISSING and text != "Na"  # Sodium.


def parse_number(text: str) -> float:
    """A number with a decimal point or comma, perhaps grouped, perhaps a percentage."""
    written = unicodedata.normalize("NFKC", text).strip().lower().lstrip("'")
    written = written.replace("−", "-").replace("–", "-")
    digits = written.removesuffix("%").strip()
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", digits):
        raise ValueError(
            f"could be {digits.replace(',', '')} or {digits.replace(',', '.')}; write one of those"
        )
    if not _PLAIN.fullmatch(digits):
        grouped = _GROUPED.fullmatch(digits)
        if not grouped:
            raise ValueError("is not a number")
        digits = grouped[1].replace(grouped[2], "") + (grouped[3] or "")
    number = float(Decimal(digits.replace(",", ".")) / (100 if written.endswith("%") else 1))
    if not math.isfinite(number):
        raise ValueError("is too large a number")
    return number


def parse_integer(text: str) -> int:
    number = parse_number(text)
    if not number.is_integer():
        raise ValueError("is not a whole number")
    return int(number)


def parse_yes_no(text: str) -> bool:
    word = re.sub(r"[.,]0*$", "", text.strip().casefold())
    if word not in _YES and word not in _NO:
        raise ValueError("is neither yes nor no; write yes or no")
    return word in _YES
