import csv
import json
from itertools import combinations

import pytest

from benchmarks.preprint_matching import measure
from hypocast.errors import InputError
from hypocast.literature.preprints.matching import compare
from hypocast.literature.preprints.names import people
from hypocast.literature.services.works import Work
from tests.support.shared_data import SHARED_DATA, needs_shared_data

TITLE = "Loss of Okp1 slows tendon repair in old okapis"
NEW_TITLE = "A reversible lesion of the geriatric giraffid hindlimb"
ABSTRACT = (
    "Tendons of old okapis heal slowly, and the cause is disputed. We measured collagen turnover "
    "in tenocytes after injury and saw that Okp1 falls with age. Deleting Okp1 delayed tendon "
    "repair in young animals, while viral delivery restored stiffness, gait and tendon strength."
)
OTHER_ABSTRACT = (
    "Gut microbes of captive okapis ferment leaves poorly. Sequencing of faecal samples from nine "
    "zoos showed a shortage of fibre degraders, and a transplant from wild donors raised butyrate."
)
TEAM = ("Quill, Ada", "Núñez-Marsh, Bo", "van der Teel, Cy")


def verdict(title=TITLE, abstract=ABSTRACT, authors=TEAM):
    paper = Work(work_id="paper", title=TITLE, abstract=ABSTRACT, authors=TEAM)
    other = Work(work_id="other", title=title, abstract=abstract, authors=authors)
    assert compare(paper, other).verdict == compare(other, paper).verdict
    return compare(paper, other).verdict


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, "sure"),
        ({"title": NEW_TITLE}, "sure"),
        ({"title": NEW_TITLE, "authors": ()}, "sure"),
        ({"title": NEW_TITLE, "authors": ("The Okapi Consortium",)}, "sure"),
        ({"title": TITLE.upper() + ".", "abstract": ""}, "sure"),
        ({"title": "Tendon repair and its decline", "abstract": ""}, "unsure"),
        ({"abstract": "", "authors": ()}, "unsure"),
        ({"abstract": "", "authors": ("Stranger, Di",)}, "unsure"),
        ({"title": "Gut microbes of okapis", "abstract": OTHER_ABSTRACT}, "no"),
        ({"title": "Tendon repair in old mice", "abstract": "", "authors": ("Roe, Di",)}, "no"),
        ({"title": "", "abstract": "", "authors": ()}, "no"),
    ],
)
def test_verdicts(changes, expected):
    assert verdict(**changes) == expected


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("Núñez-Marsh, Bo", "Nunez B", True),
        ("van der Teel, Cy", "Cy van der Teel", True),
        ("O'Brien, Mary J.", "O’Brien MJ", True),
        ("Wang, Yu", "Yu, Wang", True),
        ("Sørlie, T.", "Tor Sorlie Jr.", True),
        ("Wang, Yu", "Wang, Lei", False),
        ("van Dam, Cy", "van Teel, Cy", False),
    ],
)
def test_spellings_of_a_name(first, second, same):
    one, other = people([first, second])
    assert one.may_be(other) == same


def test_the_benchmark_uses_abstracts_and_copes_without_authors(tmp_path):
    pair = {"preprint_title": NEW_TITLE, "published_title": TITLE, "published_abstract": ABSTRACT}
    rows = [
        pair | {"label": 1, "preprint_abstract": ABSTRACT, "preprint_authors": None},
        pair | {"label": 1},
    ]
    path = tmp_path / "pairs.jsonl"
    path.write_text("\ufeff" + "\r\n\r\n".join(map(json.dumps, rows)), encoding="utf-8")
    figures = measure(path)
    assert (figures["recall"], figures["false_match_rate"]) == (0.5, None)
    path.write_text('{"label": 1}')
    with pytest.raises(InputError, match="line 1"):
        measure(path)


@needs_shared_data
def test_real_pairs():
    figures = measure(SHARED_DATA / "preprint-pairs.jsonl")
    assert figures["recall"] >= 0.99
    assert figures["false_match_rate"] <= 0.10
    assert figures["sure_false_match_rate"] == 0


@needs_shared_data
def test_other_preprints_of_the_same_authors_seldom_match():
    with (SHARED_DATA / "aging-preprints.csv").open(encoding="utf-8") as stream:
        works = [
            Work(
                work_id=row["doi"],
                title=row["title"],
                abstract=row["abstract"],
                authors=tuple(row["authors"].split("; ")),
            )
            for row in csv.DictReader(stream)
        ]
    verdicts = [
        compare(one, other).verdict
        for one, other in combinations(works, 2)
        if one.work_id != other.work_id and set(one.authors) & set(other.authors)
    ]
    assert "sure" not in verdicts
    assert verdicts.count("unsure") < 0.02 * len(verdicts)
