"""A throwaway PostgreSQL server on loopback."""

import os
import pwd
import shutil
import socket
import subprocess
import tempfile
import uuid
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest


@dataclass(frozen=True)
class Postgres:
    programs: Path
    folder: Path
    port: int

    def url(self, database="postgres"):
        return f"postgresql://postgres@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        """The URL of an empty database."""
        return self.url(self._create("DATABASE"))

    def new_schema(self):
        """The URL of an empty schema, which costs far less to make and remove."""
        return f"{self.url()}?options=-csearch_path%3D{self._create('SCHEMA')}"

    def _create(self, kind):
        import psycopg2

        name = f"study_{uuid.uuid4().hex}"
        with closing(psycopg2.connect(self.url())) as connection:
            connection.autocommit = True
            connection.cursor().execute(f"CREATE {kind} {name}")
        return name

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k '' -c fsync=off"
        self.run("pg_ctl", "start", "--wait", "-l", "log", "-o", options)

    def stop(self):
        self.run("pg_ctl", "stop", "--wait", "-m", "fast")

    def run(self, program, *arguments):
        subprocess.run(
            [self.programs / program, "-D", self.folder / "data", *arguments],
            cwd=self.folder,
            # The server refuses to run as root.
            user="postgres" if os.geteuid() == 0 else None,
            check=True,
            stdout=subprocess.DEVNULL,
        )


@contextmanager
def postgres_server():
    """Skips the test, saying why, where there can be none."""
    pytest.importorskip("psycopg2", reason="the PostgreSQL driver is not installed")
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    if not found:
        pytest.skip("PostgreSQL is not installed")
    with tempfile.TemporaryDirectory(prefix="postgres-") as folder:
        if os.geteuid() == 0:
            if "postgres" not in {user.pw_name for user in pwd.getpwall()}:
                pytest.skip("PostgreSQL cannot run as root, and there is no user `postgres`")
            shutil.chown(folder, "postgres")
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        server = Postgres(Path(found).resolve().parent, Path(folder), port)
        server.run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "-N")
        server.start()
        try:
            yield server
        finally:
            server.stop()
