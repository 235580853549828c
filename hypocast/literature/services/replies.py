"""A request together with the reader that decides whether its reply is an answer."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from lxml import etree

from hypocast.errors import InputError
from hypocast.literature.markup import parse_xml

Value = TypeVar("Value")


class BadReply(Exception):
    """An error in the guise of an answer. It is retried, and never stored."""


@dataclass(frozen=True)
class Call(Generic[Value]):
    path: str
    params: Mapping[str, str]
    read: Callable[[bytes], Value]
    """Reads the body of an HTTP 200, or raises `BadReply`."""
    missing: Callable[[bytes], Value] | None = field(default=None, kw_only=True)
    """Reads the body of an HTTP 404, where that is an answer."""
    listing: bool = field(default=False, kw_only=True)
    """Searches have tighter limits than single records, and can run out while those go on."""

    def answer(self, status: int, body: bytes) -> Value:
        read = {200: self.read, 404: self.missing}.get(status)
        if read is None:
            raise BadReply(f"HTTP {status}: {excerpt(body)}")
        try:
            return read(body)
        except (LookupError, TypeError, ValueError, AttributeError, InputError) as error:
            raise BadReply(f"a reply of an unknown form: {excerpt(body)}") from error


def excerpt(body: bytes) -> str:
    return " ".join(body[:1000].decode(errors="replace").split())[:200] or "(empty)"


def json_object(body: bytes) -> dict[str, Any]:
    try:
        # PubMed's error messages can hold a raw newline.
        document = json.loads(body, strict=False)
    except ValueError:
        document = None
    if not isinstance(document, dict):
        raise BadReply(f"not the JSON that was asked for: {excerpt(body)}")
    return document


def xml_root(body: bytes, *tags: str) -> etree._Element:
    """The root of a complete document, which must be one of `tags`."""
    try:
        root = parse_xml(body)
    except (InputError, etree.XMLSyntaxError) as error:
        raise BadReply(f"not the XML that was asked for: {excerpt(body)}") from error
    if problem := root.findtext("ERROR"):
        raise BadReply(problem)
    if root.tag not in tags:
        raise BadReply(f"not the XML that was asked for: {excerpt(body)}")
    return root


def is_xml(body: bytes) -> bool:
    return body.lstrip().startswith(b"<")


def article_with_body(body: bytes) -> bytes | None:
    """JATS full text. PubMed Central sends a restricted article's front matter alone."""
    root = xml_root(body, "article", "pmc-articleset")
    article = root if root.tag == "article" else root.find("article")
    if article is None or article.find("body") is None:
        return None
    return body if article is root else etree.tostring(article, encoding="utf-8")
