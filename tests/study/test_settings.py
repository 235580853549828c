"""A wrong study.yaml is refused before any call, with its line and what to change."""

import json
import re

import pytest

from hypocast.errors import InputError
from hypocast.study.creating import PRESETS, create_study
from hypocast.study.folder import FORMAT_VERSION, StudyFolder
from hypocast.study.study import read_settings
from tests.support.studies import model

MISTAKES = {
    "a misspelt key": ({"budget_us": 5}, "Did you mean `budget_usd`"),
    "a misspelt nested key": ({"models": {"ash": {"cuttoff": "2026"}}}, "Did you mean `cutoff`"),
    "a wrong choice": ({"models": {"ash": {"api": "openai-chats"}}}, "Did you mean `openai-chat`"),
    "an unknown model": ({"roles": {"generators": ["ashe"]}}, "Did you mean `ash`"),
    "no cutoff": ({"models": {"birch": {"cutoff": None}}}, "needs a `cutoff`"),
    "too few outside judges": ({"models": {"cedar": {"vendor": "north"}}}, "allow_same_vendor"),
    "no boundary": ({"cohorts": {"autumn": {"boundary": None}}}, "give a `boundary`"),
    "an impossible date": ({"cohorts": {"autumn": {"boundary": "2026-02-30"}}}, "YYYY-MM-DD"),
    "a name that is a path": ({"models": model("../x", "far")}, "cannot be a name"),
    "a name with a bar": ({"models": model("a|b", "far")}, "cannot be a name"),
    "a name where a list belongs": ({"roles": {"generators": "ash"}}, "list in brackets"),
    "an unknown scheme": ({"methods": ["omga"]}, "Did you mean `omega`"),
    "a voter who is no predictor": ({"selection": {"gate": "cedar"}}, "roles.predictors"),
    "one model under two names": (
        {"models": {"birch": {"vendor": "north", "id": "ash"}}},
        "repeats",
    ),
    "a negative budget": ({"budget_usd": -1}, "budget_usd"),
}


@pytest.mark.parametrize(("change", "advice"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_is_named_with_its_line(study, change, advice):
    study.edit(**change)
    result = study.cli("run")
    assert result.exit_code == 1
    assert advice in result.output
    assert re.search(r"study\.yaml, line \d+", result.output)
    assert [path.name for path in study.root.iterdir()] == ["study.yaml"]


def test_the_line_is_the_mistakes_own(study):
    study.write("study.yaml", "# A comment\nmethods: [single]\n\nattemps: 2\n")
    with pytest.raises(InputError, match="line 4: attemps"):
        read_settings(StudyFolder(study.root))


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("models:\n\tash: {}", "spaces, not tabs"),
        ("attempts: 1\nattempts: 2", "duplicate"),
        ("- a", "name: value"),
    ],
)
def test_broken_yaml_is_explained(study, text, advice):
    study.write("study.yaml", text)
    assert advice in study.cli("status").output


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1251"])
def test_the_file_reads_the_same_however_it_was_saved(study, encoding):
    folder = StudyFolder(study.root)
    study.edit(literature={"field": "биология старения"})
    clean = read_settings(folder)
    text = folder.settings.read_text(encoding="utf-8").replace("\n", "\r\n")
    folder.settings.write_bytes(text.encode(encoding))
    assert read_settings(folder) == clean


def test_a_version_number_is_a_name_and_a_month_is_its_last_day(study):
    study.write(
        "study.yaml", "models:\n  4.10: {vendor: a, api: anthropic, id: 4.10, cutoff: 2028-02}"
    )
    entry = read_settings(StudyFolder(study.root)).models["4.10"]
    assert (entry.id, str(entry.cutoff)) == ("4.10", "2028-02-29")


@pytest.mark.parametrize("preset", PRESETS)
def test_each_preset_is_valid_and_never_overwrites(tmp_path, preset):
    create_study(tmp_path, preset)
    assert read_settings(StudyFolder(tmp_path)).cohorts
    with pytest.raises(InputError, match="exists already"):
        create_study(tmp_path, preset)


def test_a_newer_format_is_refused_untouched(finished):
    finished.write("format.json", json.dumps({"format_version": FORMAT_VERSION + 1}))
    before = {path: path.stat().st_mtime_ns for path in finished.root.rglob("*")}
    for command in ("run", "status", "plan", "ui"):
        assert "Upgrade Hypocast" in finished.cli(command).output
    assert {path: path.stat().st_mtime_ns for path in finished.root.rglob("*")} == before


def test_no_break_spaces_read_as_spaces_and_an_empty_file_is_no_study(study):
    study.write("study.yaml", "attempts:\xa02")
    assert read_settings(StudyFolder(study.root)).attempts == 2
    assert "has no `cohorts`" in study.cli("run").output
