"""Authors' names, however a file lists them, as "Surname, Given names"."""

import re

_INITIALS = re.compile(r"(?:[^\W\d_a-z]\.?[ -]?){1,4}")
_SUFFIX = re.compile(r" (?:Jr|Sr|2nd|3rd|II|III)\.?$")
_GROUP = re.compile(
    r"\b(?:consortium|group|team|network|collaborat\w+|initiative|committee|study|project"
    r"|investigators|society|association|institute)\b",
    re.IGNORECASE,
)
_PARTICLES = {"van", "von", "der", "den", "de", "del", "della", "di", "da", "dos", "la", "le"}


def split_authors(text: str) -> list[str]:
    """The names in one cell: "Ying, K.; Wang, H.", "Ying K, Wang H." or "Kejun Ying, Han Wang"."""
    text = re.sub(r"[,;]? et al\.?$", "", text.strip())
    if re.search(r"[;|\n]", text):
        names = re.split(r"[;|\n]", text)
    else:
        names = [name for run in re.split(r",? (?:and|&) ", text) for name in _at_commas(run)]
    return [author_name(name) for name in names if name.strip()]


def author_name(text: str) -> str:
    name = _SUFFIX.sub("", " ".join(text.split()).strip(", "))
    if "," in name or " " not in name or _GROUP.search(name):
        return name
    words = name.split()
    for cut in range(1, len(words)):
        if _are_initials(initials := " ".join(words[cut:])):
            initials = initials if "." in initials[:-1] else initials.rstrip(".")
            return f"{' '.join(words[:cut])}, {initials}"
    cut = next((at for at in range(1, len(words)) if words[at] in _PARTICLES), -1)
    return f"{' '.join(words[cut:])}, {' '.join(words[:cut])}"


def _at_commas(text: str) -> list[str]:
    """A comma parts two names, unless it stands between a surname and its given names."""
    names: list[str] = []
    for piece in filter(None, map(str.strip, text.split(","))):
        if names and "," not in names[-1] and (" " not in names[-1] or _are_initials(piece)):
            names[-1] += f", {piece}"
        else:
            names.append(piece)
    return names


def _are_initials(text: str) -> bool:
    return text.isupper() and bool(_INITIALS.fullmatch(text))
