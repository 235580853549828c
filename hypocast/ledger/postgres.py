"""The ledger in PostgreSQL, for a study on several machines."""

import re
import secrets
from collections.abc import Sequence
from contextlib import suppress

import psycopg2
from psycopg2.extensions import connection, make_dsn, parse_dsn

from hypocast.errors import InputError
from hypocast.ledger.database import Database, LedgerUnavailable, Row

_WRITERS_LOCK = 0x4859504F
# The server drops a machine that vanished, and with it its leases, after about a minute.
_SESSION = (
    "SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3; "
    "SET default_transaction_isolation = 'read committed'"
)
_CLIENT = {"connect_timeout": "10", "keepalives_idle": "30", "client_encoding": "UTF8"}


class PostgresDatabase(Database):
    """A holder is alive while its session has an advisory lock."""

    blob_type = "BYTEA"
    flushes_apart = False

    def __init__(self, url: str) -> None:
        super().__init__()
        try:
            # Dagster's instance needs the driver's name in the address; accept the same spelling.
            self._address = parse_dsn(re.sub(r"^(postgres(?:ql)?)\+\w+:", r"\1:", url))
        except psycopg2.Error:
            # The driver's message would show the password.
            raise InputError(
                "The ledger's address is not a PostgreSQL URL. Write it as "
                "postgresql://USER:PASSWORD@HOST:PORT/DATABASE."
            ) from None
        self.holder = str(secrets.randbits(62) | 1 << 62)
        self._closed = False
        self._connection = self._connect()

    def _connect(self) -> connection:
        try:
            opened: connection = psycopg2.connect(make_dsn(**(_CLIENT | self._address)))
            opened.autocommit = True
            with opened.cursor() as cursor:
                cursor.execute(f"{_SESSION}; SELECT pg_advisory_lock({self.holder})")
        except psycopg2.Error as error:
            raise self._unavailable(error) from None
        return opened

    def _execute(self, sql: str, values: Sequence[object]) -> list[Row]:
        if self._depth:
            return self._run(sql, values)
        return self._run_on_a_live_connection(sql, values)

    def _run(self, sql: str, values: Sequence[object]) -> list[Row]:
        try:
            with self._connection.cursor() as cursor:
                cursor.execute(sql.replace("?", "%s"), values or None)
                return cursor.fetchall() if cursor.description else []
        except psycopg2.Error as error:
            raise self._unavailable(error) from None

    def _run_on_a_live_connection(self, sql: str, values: Sequence[object]) -> list[Row]:
        """Reconnects after a server restart, which is safe only between transactions."""
        try:
            return self._run(sql, values)
        except LedgerUnavailable:
            if self._closed or not self._connection.closed:
                raise
        self._connection = self._connect()
        return self._run(sql, values)

    def _unavailable(self, error: Exception) -> LedgerUnavailable:
        place = "{host}:{port}/{dbname}".format_map(
            {"host": "localhost", "port": 5432, "dbname": ""} | self._address
        )
        cause = " ".join(str(error).strip().partition("\n")[0].split())
        return LedgerUnavailable(
            f"The ledger's database at {place} cannot be used: {cause}. What it holds is unharmed. "
            "Check the address, and that the server is running and has disk space, then run again."
        )

    def _begin(self, durable: bool) -> None:
        hurry = "" if durable else "SET LOCAL synchronous_commit = off; "
        self._run_on_a_live_connection(
            f"BEGIN; {hurry}SELECT pg_advisory_xact_lock({_WRITERS_LOCK})", ()
        )

    def flush(self) -> None:
        """Durable commits have waited for the server's disk."""

    def has_table(self, name: str) -> bool:
        sql = "SELECT 1 FROM pg_tables WHERE tablename = ? AND schemaname = current_schema()"
        return bool(self.execute(sql, [name]))

    def make_append_only(self, table: str) -> None:
        self.execute(
            "CREATE OR REPLACE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS "
            "$$ BEGIN RAISE EXCEPTION 'the ledger is append-only'; END $$"
        )
        self.execute(
            f"CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON {table} "
            "EXECUTE FUNCTION refuse_change()"
        )

    def enlist(self) -> None:
        """Connecting took the lock."""

    def is_alive(self, holder: str) -> bool:
        return not self.execute("SELECT pg_try_advisory_xact_lock(?)", [int(holder)])[0][0]

    def clock(self) -> float:
        return float(self.execute("SELECT extract(epoch FROM clock_timestamp())")[0][0])

    def close(self) -> None:
        with self._lock, suppress(psycopg2.Error):
            self._closed = True
            self._connection.close()
