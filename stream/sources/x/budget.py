"""A daily cap on the posts read from X, each of which is paid for."""

from datetime import UTC, datetime, timedelta
from typing import Any

from prometheus_client import Counter

from stream.sources.source import PausedError
from stream.sources.state import SavedState
from stream.store import Store

READS = Counter("tocsin_x_reads_total", "Posts read from X, which charges for each.")

# The saved count runs ahead of the true one, so that a crash can only overstate what was spent.
SAVED_AHEAD = 25


def _now() -> datetime:
    return datetime.now(UTC)


class Budget:
    def __init__(self, store: Store, reads_per_day: int) -> None:
        self._cap = reads_per_day
        self._saved = SavedState(store, "x", "reads")
        self._day, _, count = (self._saved.value or "").partition(" ")
        self._spent = self._covered = int(count or 0)

    @property
    def left(self) -> int:
        self._turn_day()
        return self._cap - self._spent

    def check(self) -> None:
        if self.left <= 0:
            now = _now()
            midnight = now.replace(hour=0, minute=0, second=0, microsecond=0) + timedelta(days=1)
            raise PausedError(
                f"the cap of {self._cap:,} paid reads a day (sources.x.max_reads_per_day) is "
                "spent until midnight UTC",
                (midnight - now).total_seconds(),
            )

    def spend(self, payload: dict[str, Any]) -> None:
        """Count every post in it, those that came as expansions too."""
        data = payload.get("data") or []
        reads = len(data) if isinstance(data, list) else 1
        reads += len(payload.get("includes", {}).get("tweets", ()))
        READS.inc(reads)
        self._turn_day()
        self._spent += reads
        if self._spent > self._covered:
            self._save(self._spent + SAVED_AHEAD)

    def settle(self) -> None:
        """Save the true count."""
        self._save(self._spent)

    def _save(self, count: int) -> None:
        self._saved.save(f"{self._day} {count}")
        self._covered = count

    def _turn_day(self) -> None:
        if (today := _now().date().isoformat()) > self._day:
            self._day, self._spent, self._covered = today, 0, 0
