"""Text from bytes, whichever encoding an editor or a spreadsheet chose."""

import codecs
import re

from hypocast.errors import InputError

_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_OTHER_FORMATS = {
    b"%PDF": "a PDF",
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file",
    b"PK\x03\x04": "a zip archive or an Office document",
    b"{\\rtf": "a rich-text document",
}
_BINARY = re.compile("[\x01-\x08]|\x00.\x00", re.DOTALL)
_DEBRIS = re.compile(r"\x1b\[[\d;]*m|[\x00\ufeff\ud800-\udfff]")
_FENCED = re.compile(r"(\s*)```\w*(\n.*\n)```\s*", re.DOTALL)
_STRAY_BYTES = re.compile("[\udc80-\udcff]+")
_WORD_WITH_HIGH_BYTES = re.compile(rb"(?<![A-Za-z])[A-Za-z]*[\xc0-\xff][A-Za-z\xc0-\xff]*")


def wide_encoding(head: bytes) -> str | None:
    """UTF-16 or UTF-32, if the first bytes of a file show it."""
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if head.startswith(mark):
            return encoding
    even, odd = head[:400:2].count(0), head[1:400:2].count(0)
    if max(even, odd) > len(head[:400]) / 8 and min(even, odd) == 0:
        return "utf-16-le" if odd else "utf-16-be"
    return None


def decode(data: bytes, name: object) -> str:
    """The text of a file, with plain line ends, and without a code fence that was copied too."""
    for signature, kind in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise InputError(f"{name} is {kind}. Save it as CSV, xlsx or plain text.")
    encoding = wide_encoding(data)
    try:
        text = data.decode(encoding) if encoding else decode_narrow(data)
    except UnicodeDecodeError as error:
        raise InputError(f"{name} is damaged {encoding} text. Save it again as UTF-8.") from error
    text = text.rstrip("\x00\x1a")  # Padding, and the end-of-file mark of DOS.
    if "\x00" in text and _BINARY.search(text):
        raise InputError(f"{name} is not a text file. Save it as CSV, xlsx or plain text.")
    text = without_debris(re.sub(r"\r+\n|\r", "\n", text))
    fenced = _FENCED.fullmatch(text)
    return fenced[1] + fenced[2] if fenced else text


def without_debris(text: str) -> str:
    """Without byte-order marks, padding, terminal colours and halves of characters."""
    return _DEBRIS.sub("", text)


def decode_narrow(data: bytes) -> str:
    """UTF-8, else the Windows code page that makes words of the bytes."""
    text = data.decode("utf-8", "surrogateescape")
    stray = sum(map(len, _STRAY_BYTES.findall(text)))
    if not stray:
        return text
    well_formed = len(text) - len(text.encode("ascii", "ignore")) - stray
    if well_formed < stray:
        return data.decode(_code_page(data), "replace")
    # UTF-8 into which a few characters were pasted from a Windows program.
    return _STRAY_BYTES.sub(
        lambda run: decode_narrow(run[0].encode("utf-8", "surrogateescape")), text
    )


def _code_page(data: bytes) -> str:
    """Cyrillic fills whole words with high bytes; Western accents sit among ASCII letters.

    General detectors guess badly on an English table with a few Russian cells.
    """
    words = [word for word in _WORD_WITH_HIGH_BYTES.findall(data) if len(word) > 1]
    cyrillic = sum(min(word) >= 0xC0 for word in words)
    return "cp1251" if cyrillic * 2 > len(words) else "cp1252"
