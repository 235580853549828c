"""Authors' names as the services spell them, reduced to what two spellings share."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

_UNACCENTED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_PARTICLES = {"de", "del", "della", "di", "da", "dos", "van", "von", "der", "den", "la", "le", "al"}
_SUFFIX = re.compile(r",? (?:Jr|Sr|II|III|IV|2nd|3rd)\b\.?")
_GROUP = re.compile(
    r"\b(?:group|consorti\w+|collaborati\w+|collaborators|team|network|investigators|study|"
    r"initiative|project|committee|et al)\b",
    re.IGNORECASE,
)
_INITIALS = re.compile(r"(?:[^\W\d_][.-]*){1,3}")


@dataclass(frozen=True)
class Name:
    surname: str
    """As written."""
    family: frozenset[str]
    """The surname's words: a double surname is often halved, or split in another place."""
    given: tuple[str, ...]

    @property
    def indexed(self) -> str:
        """As MEDLINE indexes it: `Doudna J`."""
        return f"{self.surname} {self.given[0][0].upper()}" if self.given else self.surname

    def may_be(self, other: "Name") -> bool:
        if not self.family & other.family:
            # Some servers swap the given name and the surname.
            return bool(self.family & {*other.given} and other.family & {*self.given})
        if not (self.given and other.given):
            return True
        mine, theirs = self.given[0], other.given[0]
        return mine[:3].startswith(theirs[:3]) or theirs[:3].startswith(mine[:3])


def folded(text: str) -> str:
    """Lower case, without accents."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold().translate(_UNACCENTED))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def people(authors: Iterable[str]) -> list[Name]:
    """Groups are left out: one version names a consortium where the other lists its members."""
    names = (_read_name(author) for author in authors if not _GROUP.search(author))
    return [name for name in names if name.family]


def _read_name(written: str) -> Name:
    """Reads `Surname, Given`, `Surname GN` and `Given Surname`."""
    written = _SUFFIX.sub("", written).strip()
    front, _, last = written.rpartition(" ")
    if "," in written:
        surname, _, given = written.partition(",")
    elif front and last.isupper() and _INITIALS.fullmatch(last):
        surname, given = front, last
    else:
        surname, given = last, front
    if (initials := given.strip())[:2].isupper() and _INITIALS.fullmatch(initials):
        given = " ".join(initials)
    family = frozenset(_words(surname))
    return Name(surname.strip(), family - _PARTICLES or family, tuple(_words(given)))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", re.sub("['’]", "", folded(text)))
