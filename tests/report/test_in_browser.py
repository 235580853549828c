import json

import pytest

from hypocast.report.saving import save_report
from hypocast.study.creating import create_study
from tests.support.browser import chromium, needs_chromium
from tests.support.full_results import by_key
from tests.support.reports import SCRIPT, marked_up_results, report_of
from tests.support.studies import TrialStudy

pytestmark = [pytest.mark.slow, needs_chromium]


@pytest.fixture
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a report, and afterwards holds it to no request and no complaint."""
    page, requests, complaints = browser.new_page(offline=True), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(str(error)))
    address = (tmp_path / "report.html").as_uri()

    def open_report(files):
        save_report({"report.html": files["report.html"]}, tmp_path)
        page.goto(address)
        return page

    yield open_report
    assert [url for url in requests if not url.startswith("data:")] == [address]
    assert complaints == []


def test_a_reader_finds_the_headline_numbers_and_a_task(whole, opened):
    results, estimates, files = whole
    page, known = opened(files), by_key(estimates)
    assert page.evaluate("[...document.images].every((image) => image.naturalWidth > 0)")

    rows = page.locator("#findings tbody tr").all()
    assert len(rows) == 4
    for row in rows:
        generator = row.locator("th").inner_text()
        keys = ("match_rate/{}/single//main/rate", "selection/{}/single/final/main/ppv")
        for cell, key in zip(row.locator("td").all_inner_texts(), keys, strict=False):
            stored = known[key.format(generator)]
            assert f"{stored.value:.1%}" in cell
            assert f"{stored.numerator:.0f}/{stored.denominator:.0f}" in cell
    numbers = "(all) => all.map((each) => [each.dataset.key, each.value])"
    for key, value in page.locator("#findings data").evaluate_all(numbers):
        assert known["/".join(json.loads(key))].value == float(value)

    task = results.tasks[-1]
    own = [row for row in results.hypotheses if row.task_id == task.task_id]
    assert page.locator(".task").count() == 10
    page.get_by_label("Search tasks").fill(f"DRIVES {task.task_id.lower()}")
    assert page.locator("#task-count").inner_text() == "1 of 12 tasks"
    page.locator(".task > summary").click()
    page.locator(".task .set[open]").wait_for()
    assert page.locator(".task .set li").count() == len(own)
    shown = page.locator(".task .set[open] li").first.inner_text()
    assert all(part in shown for part in ("Scores:", "fir (not counted)", "Forecasts:"))

    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_markup_in_a_task_is_shown_and_not_run(opened):
    page = opened(report_of(marked_up_results()))
    page.locator(".task > summary").first.click()
    assert SCRIPT in page.locator(".task .set[open] li").first.inner_text()
    assert page.locator("#tasks img").count() == 0
    assert SCRIPT in page.title()


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """Made before the browser starts, whose event loop would be in the way."""
    study = TrialStudy(tmp_path_factory.mktemp("demo"))
    create_study(study.root, "demo", tasks=3)
    study.run("report")
    return study


def test_the_demos_report_shows_its_statistics_and_its_tasks(demo, opened):
    page = opened({"report.html": (demo.root / "reports/demo/report.html").read_bytes()})

    columns = "analysis, generator, method, subject, threshold, metric"
    rows = demo.sql(f"SELECT {columns}, value FROM statistics")
    stored = {tuple(key): value for *key, value in map(dict.values, rows)}
    numbers = "(all) => all.map((each) => [each.dataset.key, each.value])"
    shown = page.locator("#findings data").evaluate_all(numbers)
    assert len(shown) > 10
    assert all(stored[tuple(json.loads(key))] == float(value) for key, value in shown)

    task = demo.sql("SELECT task_id, reference FROM answer_keys")[-1]
    page.get_by_label("Search tasks").fill(task["task_id"])
    page.locator(".task > summary").click()
    page.locator(".task .set[open]").wait_for()
    assert task["reference"] in page.locator(".task").inner_text()
    assert page.locator(".task .set li").count() == 4 * 3 * 5
