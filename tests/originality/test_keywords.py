import pytest

from hypocast.errors import InputError
from hypocast.files.spreadsheets import write_xlsx
from hypocast.originality.keywords import default_keywords, read_keywords
from tests.support.shared_data import SHARED_DATA, needs_shared_data

KEYWORDS = ["dark matter", "1,3-butadiene", "старение"]


@pytest.fixture
def read(tmp_path):
    def save_and_read(text, encoding="utf-8"):
        (tmp_path / "keywords.txt").write_bytes(text.encode(encoding))
        return read_keywords(tmp_path / "keywords.txt")

    return save_and_read


def test_there_are_a_hundred_distinct_defaults(read):
    keywords = default_keywords()
    assert len(keywords) == 100
    assert read("\n".join(keywords)) == keywords


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1251", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "dark matter\n1,3-butadiene\nстарение",
        "# Mine\r\n1. dark  matter\r\n\r\n- 1,3-butadiene\r\nDark Matter\r\n• старение\r\n",
        "dark matter; 1,3-butadiene; старение\n",
        "Keywords:\ndark matter\n1,3-butadiene\nстарение\n",
        "My list;\nkeyword;\ndark matter;\n1,3-butadiene;\nстарение;\n",
        'field,keyword\nPhysics,dark matter\nChemistry,"1,3-butadiene"\nNone,\nBiology,старение\n',
    ],
)
def test_lists_and_tables_read_the_same(read, text, encoding):
    assert read(text, encoding) == KEYWORDS


def test_a_column_in_a_workbook_needs_no_heading(tmp_path):
    write_xlsx(tmp_path / "keywords.xlsx", KEYWORDS[:1], [[each] for each in KEYWORDS[1:]])
    assert read_keywords(tmp_path / "keywords.xlsx") == KEYWORDS


def test_a_keyword_that_could_be_a_heading_loses_no_others(read):
    keywords = [*default_keywords()[:10], "topic", "Na"]
    assert read("\n".join(keywords)) == keywords


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("keyword\n", "holds no keywords"),
        ("name,field\nsleep,Biology\n", "none is named 'keyword'"),
        ("word " * 60, "row 1: .* longer than 200"),
    ],
)
def test_an_unusable_file_is_refused_with_its_cause(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@needs_shared_data
def test_liveideabench_loads_as_it_is():
    keywords = read_keywords(SHARED_DATA / "liveideabench" / "keyword_classifications.csv")
    assert (len(keywords), keywords[:2]) == (1180, ["meteorology", "periodic table"])
