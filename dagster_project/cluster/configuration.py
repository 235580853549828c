"""The instance of a moved study: history in PostgreSQL, and runs launched through Celery."""

import os
from importlib.util import find_spec
from io import StringIO
from pathlib import Path

from ruamel.yaml import YAML

from hypocast.errors import InputError
from hypocast.files.atomic import replacing
from hypocast.study.folder import StudyFolder
from hypocast.study.ledger_home import Move
from hypocast.study.servers import broker_url, cluster_settings, database_url
from hypocast.study.study import read_secrets, read_settings

# Dagster stores and shows its settings, so they name variables. Celery itself obeys the second.
_DATABASE, _BROKER = "HYPOCAST_INSTANCE_DATABASE", "CELERY_BROKER_URL"
_HEADER = "# Written from the `cluster` section of study.yaml. Edits here are overwritten.\n"
_TIMEOUT_S = 10


def require_extra() -> None:
    if not all(map(find_spec, ("dagster_celery", "dagster_postgres", "redis"))):
        raise InputError("A study on several machines needs more: install `hypocast[cluster]`.")


def configure(folder: StudyFolder, move: Move, common: Path, target: Path) -> None:
    """Writes `target` from the `common` settings, and sets the variables that it names."""
    require_extra()
    settings, secrets = read_settings(folder), read_secrets(folder)
    os.environ[_DATABASE] = database_url(settings, secrets)
    os.environ[_BROKER] = broker_url(settings, secrets)
    # Studies may share a broker, and a worker serves only its own.
    queue = f"hypocast-{move.identity}"
    celery = {
        "control_exchange": queue,
        "task_ignore_result": True,
        "broker_transport_options": {"max_retries": 3, "socket_connect_timeout": _TIMEOUT_S},
    }
    yaml = YAML(typ="safe", pure=True)
    content = yaml.load(common) | {
        "storage": {"postgres": {"postgres_url": {"env": _DATABASE}}},
        "concurrency": {"runs": {"max_concurrent_runs": cluster_settings(settings).max_runs}},
        "run_launcher": {
            "module": "dagster_celery.launcher",
            "class": "CeleryRunLauncher",
            "config": {
                "broker": {"env": _BROKER},
                "backend": "disabled",
                "default_queue": queue,
                "config_source": celery,
            },
        },
    }
    written = StringIO()
    yaml.dump(content, written)
    text = _HEADER + written.getvalue()
    if not target.is_file() or target.read_text() != text:
        with replacing(target) as aside:
            aside.write_text(text)
