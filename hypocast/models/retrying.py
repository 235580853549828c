"""When a failed exchange is tried again, and when to stop."""

import random
from dataclasses import dataclass

from hypocast.errors import Outage, Unfinished, VendorStopped
from hypocast.models.endpoints import Endpoint
from hypocast.models.failures import Cause, Failure

TRIES = 12
# A call that timed out may have been billed all the same.
_MOST_TIMEOUTS = 6
_LONGEST_BACKOFF_S = 60
_LONGEST_ASKED_WAIT_S = 600


@dataclass
class Retries:
    """Of one call. Failures are not attempts: none of them is stored."""

    model: str
    endpoint: Endpoint
    tries: int
    failed: int = 0
    timeouts: int = 0

    def wait_s(self, failure: Failure, *, others_got_through: bool) -> float:
        """Raises `Unfinished` if there is no sense in waiting."""
        if stop := self._stop(failure):
            raise stop
        # Being told to wait one's turn is no fault while the line moves.
        self.failed += not (failure.cause is Cause.TOO_FAST and others_got_through)
        self.timeouts += failure.cause is Cause.TIMEOUT
        if failure.wait_s > _LONGEST_ASKED_WAIT_S:
            raise self._outage(f"asks for a pause of {failure.wait_s / 60:.0f} minutes", failure)
        if self.failed >= self.tries or self.timeouts >= _MOST_TIMEOUTS:
            raise self._outage(f"gave no reply in {self.failed} tries", failure)
        backoff_s = min(2.0 ** (self.failed - 1), _LONGEST_BACKOFF_S) * self.endpoint.patience
        return failure.wait_s + backoff_s * random.uniform(0.25, 1)

    def _outage(self, what: str, failure: Failure) -> Outage:
        return Outage(
            f"{self.model}: {self.endpoint.label} {what} ({failure.problem}). "
            "Run again when it is back: every answer so far is kept."
        )

    def _stop(self, failure: Failure) -> Unfinished | None:
        entry, key_name = f"`models.{self.model}`", self.endpoint.key_name
        key_fix = f"Check {key_name}" if key_name else f"Name its key with `api_key_env` in {entry}"
        match failure.cause:
            case Cause.BAD_KEY:
                what, fix = "refuses access", key_fix
            case Cause.NO_CREDIT:
                what, fix = "says the credit is spent", "Add credit or raise the account's limit"
            case Cause.NO_MODEL:
                what = "does not serve the model"
                fix = f"Check `id`, `api` and `base_url` in {entry}, or set `retired: true`"
            case Cause.BAD_REQUEST:
                what = "rejects a request"
                fix = (
                    f"If the model needs `effort: omit` or a lower `max_tokens`, set it in {entry}"
                )
            case _:
                return None
        kind = Unfinished if failure.cause is Cause.BAD_REQUEST else VendorStopped
        return kind(
            f"{self.model}: {self.endpoint.label} {what} ({failure.problem}). "
            f"{fix}, then run again."
        )
