"""The spending caps: one for this run, and a total that all processes share through a file."""

from decimal import Decimal

from filelock import FileLock

from pytest_playtest.assist.prices import NANO
from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.settings import Settings
from pytest_playtest.core.user_files import write_whole

_LOCK_SECONDS = 30


class Budget:
    """The money left. It is reserved before a request, so a crash cannot lose the count."""

    def __init__(self, settings: Settings) -> None:
        self._ledger = settings.ledger
        self._total = None if settings.total_budget is None else _nano(settings.total_budget)
        self._left = _nano(settings.budget)
        if self._total is not None:
            self._left = min(self._left, self._total)

    def reserve(self, amount: int) -> bool:
        """Reserves `amount` nano-dollars. Returns False if that would exceed a cap."""
        if amount > self._left or not self._record(amount, self._total):
            return False
        self._left -= amount
        return True

    def settle(self, reserved: int, cost: int) -> None:
        """Replaces a reservation with what the request really cost."""
        self._left += reserved - cost
        self._record(cost - reserved, None)

    def _record(self, change: int, cap: int | None) -> bool:
        if self._ledger is None:
            return True
        try:
            self._ledger.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{self._ledger}.lock", timeout=_LOCK_SECONDS):
                before = self._ledger.read_bytes() if self._ledger.exists() else b""
                spent = int(before or 0) + change
                if cap is not None and spent > cap:
                    return False
                write_whole(self._ledger, str(spent))
        except (OSError, ValueError) as error:
            raise SetupError(
                f"Cannot count spending in {self._ledger} ({error}), so no model was asked. "
                "Check that its folder can be written to."
            ) from None
        return True


def _nano(usd: float) -> int:
    return int(Decimal(str(usd)) * NANO)
