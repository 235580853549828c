"""Finding the articles in a JATS document."""

from hypocast.errors import InputError
from hypocast.files.opening import WHOLE_FILE_LIMIT, check_size
from hypocast.literature.jats.front_matter import read_front_matter
from hypocast.literature.jats.full_text import FullText
from hypocast.literature.jats.passages import read_passages
from hypocast.literature.markup import Element, element_text, parse_xml


def read_full_text(data: bytes, name: str) -> FullText:
    """The article in a document that should hold exactly one, such as a service's reply."""
    first, *others = read_full_texts(data, name)
    if others:
        raise InputError(f"{name} holds {len(others) + 1} articles, where one was expected.")
    return first


def read_full_texts(data: bytes, name: str) -> list[FullText]:
    """Every article in a document. One whose text is not open has no passages.

    Raises:
        InputError: The document is too large, is not well formed, or holds no article.
    """
    check_size(name, len(data), WHOLE_FILE_LIMIT)
    try:
        root = parse_xml(data)
    except InputError as error:
        raise InputError(f"Cannot read {name} as JATS: {error}. Download it again.") from error
    _drop_jats_namespace(root)
    articles = [each for each in root.iter("article") if each.find("front") is not None]
    if not articles:
        said = element_text(next(root.iter("error", "ERROR", "errMsg"), None))[:200]
        raise InputError(f"{name} holds no JATS article{f': {said}' if said else '.'}")
    return [
        FullText(
            read_front_matter(article, name if len(articles) == 1 else f"{name}, article {number}"),
            read_passages(article),
        )
        for number, article in enumerate(articles, 1)
    ]


def _drop_jats_namespace(root: Element) -> None:
    """JATS has no namespace of its own, but harvesting services give it one."""
    namespaces = {str(each.tag).removesuffix("article") for each in root.iter("{*}article")}
    for namespace in filter(None, namespaces):
        for element in root.iter(f"{namespace}*"):
            element.tag = str(element.tag).removeprefix(namespace)
