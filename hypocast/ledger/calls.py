"""Model calls: each request with its raw reply, and the marks of those that are tainted."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime

from hypocast.ledger.database import Database
from hypocast.ledger.tables import Table, stored_time
from hypocast.models.questions import ReplyStatus

_KEYS_PER_QUERY = 500


@dataclass(frozen=True, kw_only=True)
class Call:
    key: str
    role: str
    model: str
    """The entry of `models` that first asked."""
    cohort: str
    subject: str
    kind: str
    """The title of the answer's schema."""
    attempt: int
    api: str
    status: ReplyStatus
    detail: str
    """Why it is no answer."""
    http_status: int
    input_tokens: int | None
    output_tokens: int | None
    """Hidden reasoning included."""
    cost_usd: float | None
    """At the price of the day. Unknown if the model had no price or the reply gave no usage."""
    reserved_usd: float | None
    """The most it could have cost, which is what a budget counts when the cost is unknown."""
    model_id: str | None
    """The id that the reply gave."""
    simulated: bool
    sent_at: datetime
    answered_at: datetime
    # The long columns come last, so that SQLite reads the others without paging through them.
    request: str
    response: str


@dataclass(frozen=True)
class Mark:
    """Why a call is in quarantine."""

    key: str
    automatic: bool
    """Made on arrival because the reply used a tool, and not by a person."""
    reason: str
    marked_at: datetime


@dataclass(frozen=True)
class Spend:
    model: str
    role: str
    calls: int
    input_tokens: int
    output_tokens: int
    cost_usd: float | None
    """Of the calls whose cost is known; undefined if there are none."""
    unpriced_calls: int


@dataclass(frozen=True)
class Charge:
    """What a budget needs to know of one call."""

    seq: int
    model: str
    month: str
    usd: float | None
    input_tokens: int
    output_tokens: int


CALLS = Table("calls", Call, unique="key")
MARKS = Table("quarantine", Mark, unique="key, automatic")


class Calls:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, call: Call) -> None:
        """Within a transaction. A reply that used a tool goes into quarantine as it is stored."""
        CALLS.append(self._database, call)
        if call.status == "tool_use":
            self.mark(call.key, call.detail, automatic=True)

    def mark(self, key: str, reason: str, *, automatic: bool = False) -> None:
        """Within a transaction."""
        MARKS.append(self._database, Mark(key, automatic, reason, datetime.now(UTC)))

    def get(self, key: str) -> Call | None:
        return next(iter(CALLS.select(self._database, "key = ?", [key])), None)

    def has_any(self, *keys: str) -> bool:
        sql = f"SELECT 1 FROM calls WHERE key IN ({','.join('?' * len(keys))})"
        return bool(self._database.execute(sql, keys))

    def get_many(self, keys: Iterable[str]) -> dict[str, Call]:
        """By key. Keys that are not stored are absent."""
        wanted = list(keys)
        found = {}
        for start in range(0, len(wanted), _KEYS_PER_QUERY):
            some = wanted[start : start + _KEYS_PER_QUERY]
            for call in CALLS.select(self._database, f"key IN ({','.join('?' * len(some))})", some):
                found[call.key] = call
        return found

    def rows(
        self,
        *,
        model: str | None = None,
        role: str | None = None,
        cohort: str | None = None,
        since: datetime | None = None,
        until: datetime | None = None,
    ) -> Iterator[Call]:
        """Streams the calls stored so far, oldest first. Times are the replies', ends included."""
        tests = {
            "model = ?": model,
            "role = ?": role,
            "cohort = ?": cohort,
            "answered_at >= ?": since and stored_time(since),
            "answered_at <= ?": until and stored_time(until),
        }
        given = {test: value for test, value in tests.items() if value is not None}
        where = " AND ".join(given) or "TRUE"
        return CALLS.stream(self._database, self.count(), where, list(given.values()))

    def count(self) -> int:
        return CALLS.last_seq(self._database)

    def any_simulated(self) -> bool:
        return bool(self._database.execute("SELECT 1 FROM calls WHERE simulated = 1 LIMIT 1"))

    def marks(self) -> list[Mark]:
        return MARKS.select(self._database, "TRUE", [])

    def simulated_keys(self) -> set[str]:
        found = self._database.execute("SELECT key FROM calls WHERE simulated = 1")
        return {key for (key,) in found}

    def is_withdrawn(self, key: str) -> bool:
        """Whether a person has quarantined the call, so that its question is to be asked anew."""
        sql = "SELECT 1 FROM quarantine WHERE key = ? AND automatic = 0"
        return bool(self._database.execute(sql, [key]))

    def spend(self, cohort: str | None = None) -> list[Spend]:
        """By model and role, quarantined calls included: they were paid for.

        A call that several cohorts share counts for the one that asked first.
        """
        where, values = ("TRUE", []) if cohort is None else ("cohort = ?", [cohort])
        totals = self._database.execute(
            "SELECT model, role, COUNT(*), CAST(COALESCE(SUM(input_tokens), 0) AS BIGINT), "
            "CAST(COALESCE(SUM(output_tokens), 0) AS BIGINT), SUM(cost_usd), "
            f"COUNT(*) - COUNT(cost_usd) FROM calls WHERE {where} GROUP BY model, role",
            values,
        )
        return [Spend(*row) for row in sorted(totals)]

    def charges(self, after_seq: int) -> list[Charge]:
        found = self._database.execute(
            "SELECT seq, model, SUBSTR(answered_at, 1, 7), COALESCE(cost_usd, reserved_usd), "
            "COALESCE(input_tokens, 0), COALESCE(output_tokens, 0) "
            "FROM calls WHERE seq > ? ORDER BY seq",
            [after_seq],
        )
        return [Charge(*row) for row in found]

    def past_output_tokens(self, model: str, kind: str, *, simulated: bool) -> list[int]:
        found = self._database.execute(
            "SELECT output_tokens FROM calls WHERE model = ? AND kind = ? AND simulated = ? "
            "AND status <> 'refusal' AND output_tokens IS NOT NULL",
            [model, kind, int(simulated)],
        )
        return [tokens for (tokens,) in found]
