"""No reader of XML loads a DTD or expands an entity that a document declares."""

import io
import select
import socket
from pathlib import Path

import pytest

from hypocast.errors import InputError
from hypocast.literature.jats import read_full_text
from hypocast.literature.pubmed_xml import read_pubmed_xml

SAVED = Path(__file__).parent / "saved"


def pubmed(doctype, entity):
    return repr(list(read_pubmed_xml(io.BytesIO(planted("papers.xml", doctype, entity)), "saved")))


def jats(doctype, entity):
    try:
        return repr(read_full_text(planted("article.xml", doctype, entity), "saved"))
    except InputError as error:
        return str(error)


def planted(name, doctype, entity):
    text = (SAVED / name).read_text("utf-8").replace("?>", f"?>{doctype}", 1)
    return text.replace("slows repair", f"slows {entity} repair").encode()


@pytest.fixture(params=[pubmed, jats])
def read(request):
    return request.param


def test_named_characters_are_read_without_fetching_the_dtd(read):
    with socket.create_server(("127.0.0.1", 0)) as server:
        doctype = f'<!DOCTYPE a SYSTEM "http://127.0.0.1:{server.getsockname()[1]}/a.dtd">'
        assert "slows α repair" in read(doctype, "&alpha;")
        assert select.select([server], [], [], 0)[0] == []


@pytest.mark.parametrize(
    "doctype",
    [
        '<!DOCTYPE a [<!ENTITY outside SYSTEM "{folder}/private.txt">]>',
        '<!DOCTYPE a SYSTEM "{folder}/private.dtd">',
        '<!DOCTYPE a [<!ENTITY % more SYSTEM "{folder}/private.dtd"> %more;]>',
    ],
)
def test_no_other_file_is_read(read, tmp_path, doctype):
    (tmp_path / "private.txt").write_text("CONFIDENTIAL")
    (tmp_path / "private.dtd").write_text('<!ENTITY outside "CONFIDENTIAL">')
    assert "CONFIDENTIAL" not in read(doctype.format(folder=tmp_path.as_uri()), "&outside;")


def test_nested_entities_do_not_multiply(read):
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(5))
    assert "haha" not in read(f'<!DOCTYPE a [<!ENTITY e0 "ha">{levels}]>', "&e5;")
