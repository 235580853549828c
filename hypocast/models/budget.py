"""The caps on spending. Each call reserves the most that it could cost before it is sent."""

from collections import defaultdict
from datetime import UTC, datetime

from hypocast.errors import BudgetReached
from hypocast.ledger.ledger import Ledger
from hypocast.settings.models import Price
from hypocast.settings.study import Settings

_TIMED_OUT = "timed_out_call"


def cost_usd(price: Price, input_tokens: float, output_tokens: float) -> float:
    return (input_tokens * price.input + output_tokens * price.output) / 1e6


def most_usd(price: Price | None, request: str, max_tokens: int, host: str | None) -> float | None:
    """The most that a call could cost. No token is shorter than a byte of the request."""
    if price is None:
        return None
    # xAI's cap leaves out reasoning, for which as much again is allowed.
    return cost_usd(price, len(request.encode()), max_tokens * (2 if host == "xai" else 1))


class Budget:
    def __init__(self, settings: Settings, ledger: Ledger) -> None:
        self._settings = settings
        self._ledger = ledger
        self._last_call = 0
        self._last_timeout = 0
        self._by_month: dict[str, float] = defaultdict(float)
        self._unpriced: set[tuple[str, str]] = set()

    @property
    def is_capped(self) -> bool:
        return (self._settings.budget_usd, self._settings.monthly_budget_usd) != (None, None)

    def require_price(self, model: str) -> None:
        if self.is_capped and self._settings.models[model].price is None:
            raise BudgetReached(_needs_price([model]))

    def charge_timeout(self, model: str, call_key: str, reserved_usd: float) -> None:
        """A vendor may finish and bill a call that nobody waits for any more."""
        body = {"call_key": call_key, "reserved_usd": reserved_usd}
        self._ledger.records.append(_TIMED_OUT, model, body)

    def obstacle(self, needed_usd: float) -> str | None:
        """Why so much more cannot be spent. Exact when asked inside a ledger transaction."""
        self._catch_up()
        total, monthly = self._settings.budget_usd, self._settings.monthly_budget_usd
        now = f"{datetime.now(UTC):%Y-%m}"
        if unpriced := {
            name for name, month in self._unpriced if total is not None or month == now
        }:
            return _needs_price(sorted(unpriced))
        for setting, cap, spent, period in (
            ("budget_usd", total, sum(self._by_month.values()), ""),
            ("monthly_budget_usd", monthly, self._by_month[now], " this month"),
        ):
            if cap is not None and spent + needed_usd > cap:
                return (
                    f"The budget is reached: {_usd(spent)} of {_usd(cap)} is spent{period}, and "
                    f"the next call could cost {_usd(needed_usd)}. Raise `{setting}` in study.yaml "
                    "and run again: every answer so far is kept."
                )
        return None

    def _catch_up(self) -> None:
        for timeout in self._ledger.records.after(self._last_timeout, _TIMED_OUT):
            self._last_timeout = timeout.seq
            self._by_month[f"{timeout.recorded_at:%Y-%m}"] += timeout.body["reserved_usd"]
        for charge in self._ledger.calls.charges(self._last_call):
            self._last_call = charge.seq
            entry = self._settings.models.get(charge.model)
            if charge.usd is not None:
                self._by_month[charge.month] += charge.usd
            elif entry and entry.price:
                tokens = charge.input_tokens, charge.output_tokens
                self._by_month[charge.month] += cost_usd(entry.price, *tokens)
            else:
                self._unpriced.add((charge.model, charge.month))


def _needs_price(models: list[str]) -> str:
    return (
        f"The budget cannot be kept, because `models` gives no price for {', '.join(models)}. "
        "Add `price: {input: ..., output: ...}` in dollars per million tokens; 0 if it is free."
    )


def _usd(amount: float) -> str:
    return f"${amount:,.2f}" if amount >= 0.1 or not amount else f"${amount:.2g}"
