"""Reading a report as its reader would, and results that try to be markup."""

import json
from dataclasses import fields, is_dataclass, replace

from lxml import html

from hypocast.report import render_report
from hypocast.results import FILES, FrozenRule
from hypocast.statistics.analyses import compute_statistics
from tests.support.full_results import RULE, full_results, with_design

SCRIPT = '</script><img src=x onerror="document.title=1"><!-- {{ 7*7 }} {} & "'
NAMES = {"alder": "=1+1", "birch": "<b>$\\x$|*a*", "cedar": "_模型\x01"}


def page_of(files):
    return html.fromstring(files["report.html"].decode())


def words(page, element_id):
    return " ".join(page.get_element_by_id(element_id).text_content().split())


def tasks_of(page):
    return json.loads(page.get_element_by_id("task-data").text)


def small_results(tasks=4, **more):
    return full_results(tasks, generators=("alder",), methods=("single",), **more)


def report_of(results, context=None):
    return render_report(results, compute_statistics(results), context)


def marked_up_results():
    def renamed(row):
        assert is_dataclass(row)
        values = {field.name: getattr(row, field.name) for field in fields(row)}
        texts = {name: SCRIPT for name in ("text", "title", "question") if name in values}
        return replace(row, **{k: NAMES[v] for k, v in values.items() if v in NAMES} | texts)

    results = full_results(4, generators=("alder", "birch", "cedar"), methods=("single",))
    results = replace(results, **{t.name: [*map(renamed, results.rows_of(t))] for t in FILES})
    rule = FrozenRule(gate=NAMES["alder"], panel=[NAMES.get(name, name) for name in RULE.panel])
    return with_design(results, cohort=SCRIPT, selection=rule)
