"""Hypocast as it is installed: in a fresh environment, far from the checkout."""

import ipaddress
import os
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from tests.support.daemon import running_daemon
from tests.support.studies import HYPOCAST, TrialStudy

CHECKOUT = Path(__file__).parents[2]
UV = shutil.which("uv", path=Path(sys.executable).parent) or shutil.which("uv")
# Nothing may lead back to the checkout, and bytecode is kept as it is for a user.
CLEAN = dict.fromkeys(("PYTHONPATH", "PYTHONSAFEPATH", "PYTHONDONTWRITEBYTECODE"), "")


def run(*command, cwd, **variables):
    ended = subprocess.run(
        [*map(str, command)],
        cwd=cwd,
        env={**os.environ, **CLEAN, **variables},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=900,
    )
    assert ended.returncode == 0, ended.stdout
    return ended.stdout


@pytest.fixture
def repository(tmp_path):
    """The checkout's files as they are now, committed to a repository of their own."""
    if not (UV and shutil.which("git") and (CHECKOUT / ".git").exists()):
        pytest.skip("this needs uv, git and a git checkout")
    copy = tmp_path / "repository"
    listed = run("git", "ls-files", "-z", "-co", "--exclude-standard", cwd=CHECKOUT)
    for name in listed.split("\0"):
        if (CHECKOUT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, copy / name)
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    run("git", "init", cwd=copy)
    run("git", "add", ".", cwd=copy)
    run("git", *author, "commit", "--no-gpg-sign", "--no-verify", "-m", "Copy", cwd=copy)
    return copy


def install(requirement, environment):
    """Gives the installed command."""
    run(UV, "venv", "--python", sys.executable, environment, cwd=environment.parent)
    pinned = ["--constraint", CHECKOUT / "requirements.lock"]
    run(UV, "pip", "install", "--python", environment, *pinned, requirement, cwd=environment)
    return environment / "bin" / "hypocast"


def give_own_packages(folder):
    for name in ("assets", "checks", "resources", "sensors"):
        (folder / name).mkdir(parents=True)
        (folder / name / "__init__.py").write_text("raise SystemExit('the wrong package')")


def assert_demo_works(hypocast, root, cwd):
    output = run(hypocast, "demo", root, "--tasks", 1, cwd=cwd)
    reports = [line.partition(": ")[2] for line in output.splitlines() if line[:7] == "Report:"]
    assert "Made " in output
    assert reports
    assert all("simulated" in Path(report).read_text().lower() for report in reports)


def assert_ui_works(hypocast, root, cwd):
    with running_daemon(TrialStudy(root), hypocast=[hypocast], cwd=cwd, env=CLEAN) as daemon:
        assets = daemon.graphql(
            "{ assetNodes { assetKey { path } partitionStats { numMaterialized } } }"
        )
        made = {
            each["assetKey"]["path"][0]: each["partitionStats"] for each in assets["assetNodes"]
        }
        assert made["statistics"]["numMaterialized"] == 1
        listening = {
            connection.laddr
            for process in daemon.processes()
            for connection in process.net_connections()
            if connection.status == psutil.CONN_LISTEN
        }
    assert daemon.port in {address.port for address in listening}
    assert all(ipaddress.ip_address(address.ip).is_loopback for address in listening)


def assert_help_is_light(*hypocast, cwd):
    output = run(*hypocast, "--help", cwd=cwd, PYTHONPROFILEIMPORTTIME="1")
    imported = {line.rpartition("|")[2].strip() for line in output.splitlines()}
    assert "Create a simulated study" in output
    assert "click" in imported
    assert "dagster" not in imported


def test_help_imports_no_dagster():
    assert_help_is_light(*HYPOCAST, cwd=CHECKOUT)


@pytest.mark.slow
def test_demo_and_ui_work_from_a_wheel_and_from_a_git_url(repository, tmp_path):
    """One test, so that the second install can go on from a copy of the first one's study."""
    desk = tmp_path / "рабочий стол"
    give_own_packages(desk)
    run(UV, "build", "--wheel", "--out-dir", tmp_path, cwd=repository)
    hypocast = install(next(tmp_path.glob("*.whl")), tmp_path / "from-wheel")
    assert_help_is_light(hypocast, cwd=desk)
    first = desk / "моё исследование"
    assert_demo_works(hypocast, first, cwd=desk)
    assert_ui_works(hypocast, first, cwd=desk)

    copy = shutil.copytree(first, desk / "копия 2", ignore=shutil.ignore_patterns("reports"))
    shutil.rmtree(first)
    give_own_packages(copy)
    hypocast = install(f"hypocast @ git+{repository.as_uri()}", tmp_path / "from-git")
    assert_demo_works(hypocast, copy, cwd=copy)
    assert_ui_works(hypocast, copy, cwd=copy)
