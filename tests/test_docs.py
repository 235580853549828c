"""The manual agrees with the code."""

import re
import shlex
from pathlib import Path

import click
import pytest

from dagster_project.cli import main
from docs.write_reference import PAGES

ROOT = Path(__file__).parents[1]
MANUAL = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("name", PAGES)
def test_the_pages_written_from_the_code_are_current(name):
    assert (ROOT / "docs" / name).read_text(encoding="utf-8") == PAGES[name](), "Run `make docs`."


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_every_command_in_the_manual_parses():
    text = "\n".join(page.read_text(encoding="utf-8") for page in MANUAL).replace("\\\n", "")
    # A quoted argument may go on over several lines.
    lines = re.findall(r'(?m)^(?:\$ )?hypocast ((?:[^"\n]|"[^"]*")+)$', text)
    assert len(lines) > 20
    for line in lines:
        command, words = main, shlex.split(line.split(" > ")[0].rstrip("&"), comments=True)
        while isinstance(command, click.Group):
            command = command.get_command(click.Context(command), words.pop(0))
            assert command, line
        command.make_context("hypocast", words)
