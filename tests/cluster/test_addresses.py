"""Mistakes in the `cluster` section and its variables, which need no server to find."""

import pytest

from hypocast.errors import InputError
from hypocast.settings.study import Settings
from hypocast.study.servers import broker_url, database_url, place_of
from tests.cluster.moved import PASSWORD, refusal
from tests.support.daemon import free_port

SETTINGS = Settings(cluster={"database_env": "LEDGER", "broker_env": "QUEUE"})


@pytest.mark.parametrize("scheme", ["postgres", "postgresql", "postgresql+psycopg2"])
def test_each_spelling_of_a_database_is_one_address(scheme):
    url = database_url(SETTINGS, {"LEDGER": f" {scheme}://me:a%40b@127.0.0.1:1/db?sslmode=allow\n"})
    assert url == "postgresql+psycopg2://me:a%40b@127.0.0.1:1/db?sslmode=allow"
    assert place_of(url) == "127.0.0.1:1/db"


@pytest.mark.parametrize("sign", "@/#?;")
@pytest.mark.parametrize("start", ["a", "12"])
def test_a_password_that_would_be_read_as_the_host_is_refused_unshown(start, sign):
    rest = f"://me:{start}{sign}{PASSWORD}@127.0.0.1:1/0"
    for read in (database_url, broker_url):
        with pytest.raises(InputError, match="%40") as refused:
            read(SETTINGS, {"LEDGER": f"postgresql{rest}", "QUEUE": f"redis{rest}"})
        assert PASSWORD not in str(refused.value)


def test_swapped_addresses_are_refused():
    with pytest.raises(InputError, match=r"LEDGER does not hold .* postgresql://"):
        database_url(SETTINGS, {"LEDGER": "redis://127.0.0.1:1/0"})


def test_an_address_in_study_yaml_is_refused_unshown(study):
    study.edit(cluster={"database_env": f"postgresql://me:{PASSWORD}@127.0.0.1:1/db"})
    assert "cluster.database_env: give the name of an environment" in refusal(study, "status")


def test_commands_say_what_must_come_first(study):
    pytest.importorskip("dagster_celery", reason="the `cluster` extra is not installed")
    assert "needs a `cluster` section" in refusal(study, "cluster", "move")
    assert "`hypocast cluster move` first" in refusal(study, "cluster", "worker")


def test_a_study_of_a_newer_format_is_left_untouched(study):
    pytest.importorskip("dagster_celery", reason="the `cluster` extra is not installed")
    study.edit(cluster={})
    study.write("format.json", '{"format_version": 999}')
    for command in (["cluster", "move"], ["cluster", "worker"], ["ui", "--port", free_port()]):
        assert "Upgrade Hypocast" in refusal(study, *command)
    assert sorted(path.name for path in study.root.iterdir()) == ["format.json", "study.yaml"]
