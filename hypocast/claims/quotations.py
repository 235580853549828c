"""Finding a quotation in a text. Only typography may differ: every word, digit and sign counts."""

import re
import unicodedata

_PLAIN = str.maketrans("‐‑‒–—−‘’“”‹", "------''\"\"<")
_TOKEN = re.compile(r"\d+(?:\.\d+)?|[^\W\d]+|\S")


def is_quoted(quotation: str, text: str) -> bool:
    # A quotation may stop short of its sentence's end, and still be closed with a full stop.
    wanted = _tokens(quotation).strip(' ."')
    return bool(wanted) and f" {wanted} " in f" {_tokens(text)} "


def _tokens(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text).translate(_PLAIN).casefold()
    return " ".join(_TOKEN.findall(plain))
