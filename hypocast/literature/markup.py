"""Plain text from XML and HTML, with every word kept and nothing fetched from outside."""

import html
import re
import unicodedata
from collections.abc import Collection, Iterator
from contextlib import suppress
from html.entities import html5
from typing import TypeAlias

from lxml import etree

from hypocast.errors import InputError
from hypocast.files.decoding import decode_narrow, wide_encoding

Element: TypeAlias = etree._Element

_BLOCKS = frozenset(
    """abstract abstracttext blockquote br break caption def disp-formula disp-quote div h1 h2 h3
    h4 h5 h6 hr label li list list-item ol p sec table td term th title tr ul""".split()  # noqa: SIM905
)
_INLINE = frozenset(
    """a alternatives b bold em ext-link font i inf inline-formula italic math mfrac mi mn mo
    monospace mrow msub msubsup msup mtext named-content sc scp small span strong styled-content
    sub sup tex-math tt u underline uri xref""".split()  # noqa: SIM905
)
# An attribute needs its value, or "a<b and c>d" would lose three words.
_TAG = re.compile(
    r"""</?(?:(jats|mml|ns\d+):)?([a-z][a-z0-9-]*)"""
    r"""(?:\s+[\w:.-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'))*\s*/?>""",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|([A-Za-z][A-Za-z0-9]*));")
_DECLARATION = re.compile(r"^\s*<\?xml[^>]*\?>")
_MATHML = "{http://www.w3.org/1998/Math/MathML}"
_OTHER_NOTATIONS = frozenset({"annotation", "annotation-xml"})


def plain_text(text: str) -> str:
    """Text without its HTML or JATS tags and entities. `P<0.001` and `Apoe<tm1Unc>` stay."""
    for _ in range(2):  # Publishers often escape text that was already escaped.
        text = _ENTITY.sub(_character, text)
    return _one_line(_TAG.sub(_gap_for, text))


def element_text(element: Element | None, *, without: Collection[str] = ()) -> str:
    """All the text in an element, but for that of descendants with the given tags."""
    return "" if element is None else _one_line("".join(_pieces(element, without)))


def parse_xml(data: bytes) -> Element:
    """Parse a document without loading its DTD or expanding any entity that it declares."""
    return parse_xml_text(xml_text(data, xml_encoding(data)))


def parse_xml_text(text: str) -> Element:
    parser = etree.XMLParser(
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    # Names such as &alpha; are defined in the DTD, which is never read.
    text = _ENTITY.sub(_numeric_reference, _DECLARATION.sub("", text.lstrip("\ufeff")))
    try:
        return etree.fromstring(text.encode(), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"the XML is not well formed ({error.msg})") from error


def xml_encoding(head: bytes) -> str:
    """The encoding that a document's first bytes show or declare."""
    declared = re.search(rb"<\?xml[^>]*encoding=[\"']([\w-]+)", head[:200])
    named = declared[1].decode().lower() if declared else "utf-8"
    # A declaration that can be read as ASCII is wrong to say UTF-16.
    return wide_encoding(head) or ("utf-8" if named.startswith("utf") else named)


def xml_text(data: bytes, encoding: str) -> str:
    """Editors change a file's encoding and leave its declaration, so the bytes are asked first."""
    for candidate in (encoding,) if encoding.startswith("utf") else ("utf-8", encoding):
        with suppress(UnicodeError, LookupError):
            return data.decode(candidate)
    return decode_narrow(data)


def _pieces(element: Element, without: Collection[str]) -> Iterator[str]:
    in_formula = str(element.tag).startswith(_MATHML)
    yield (element.text or "").strip() if in_formula else element.text or ""
    for child in element:
        name = str(child.tag).rpartition("}")[2]
        repeats_formula = name == "tex-math" and element.find(f"{_MATHML}math") is not None
        gap = " " if name in _BLOCKS or name in without else ""
        yield gap
        if not (name in without or name in _OTHER_NOTATIONS or repeats_formula):
            yield from _pieces(child, without)
        yield gap
        yield "" if in_formula else child.tail or ""


def _one_line(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split()))


def _gap_for(tag: re.Match[str]) -> str:
    name = tag[2].lower()
    if name in _BLOCKS:
        return " "
    return "" if tag[1] or name in _INLINE else tag[0]


def _character(entity: re.Match[str]) -> str:
    return html5.get(f"{entity[1]};", entity[0]) if entity[1] else html.unescape(entity[0])


def _numeric_reference(entity: re.Match[str]) -> str:
    if entity[1] in (None, "amp", "lt", "gt", "quot", "apos") or f"{entity[1]};" not in html5:
        return entity[0]
    return "".join(f"&#{ord(character)};" for character in html5[f"{entity[1]};"])
