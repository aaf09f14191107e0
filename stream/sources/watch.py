"""Notice when a source goes silent, so that a dead feed never looks like calm."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable, Sequence
from datetime import UTC, datetime

import structlog
from prometheus_client import Gauge

from detectors.alerts import Alert
from detectors.records import derive_id
from stream.services import SourceHealth
from stream.sources.state import SavedState

log = structlog.get_logger()

LAST_HEARD = Gauge(
    "tocsin_source_last_heard_timestamp_seconds", "When a source last sent anything.", ["source"]
)
SILENT = Gauge("tocsin_source_silent", "1 while a source is silent or stopped.", ["source"])

CHECK_SECONDS = 1.0

# The kinds of silence, as they are saved.
UNHEARD, NO_POSTS, HALTED = "unheard", "no posts", "halted"

Announce = Callable[[Sequence[Alert]], Awaitable[None]]


class Watch:
    def __init__(
        self, name: str, saved: SavedState, unheard_seconds: float, quiet_seconds: float
    ) -> None:
        """`saved` is the silence that subscribers were last told of, which outlives a restart."""
        self.health = SourceHealth(name, silent=saved.value is not None)
        self._saved = saved
        self._limits = {UNHEARD: unheard_seconds, NO_POSTS: quiet_seconds}
        self._last = dict.fromkeys(self._limits, time.monotonic())
        if saved.value:
            self._last[NO_POSTS if saved.value == NO_POSTS else UNHEARD] = -math.inf
        self._halted = False
        self._last_heard = LAST_HEARD.labels(name)
        self._silent = SILENT.labels(name)

    def heard(self, posts: bool) -> None:
        self._last[UNHEARD] = now = time.monotonic()
        if posts:
            self._last[NO_POSTS] = now
        self._halted, self.health.problem = False, None
        self.health.last_heard = datetime.now(UTC)
        self._last_heard.set_to_current_time()

    def failed(self, problem: str, *, halted: bool = False) -> None:
        """A halt is a silence at once. Any other fault becomes one only if it lasts."""
        self._halted |= halted
        self.health.problem = problem
        log.warning("source failed", source=self.health.name, problem=problem)

    async def run(self, announce: Announce) -> None:
        while True:
            await asyncio.sleep(min(CHECK_SECONDS, *(s / 4 for s in self._limits.values())))
            silence = self._silence()
            self.health.silent = silence is not None
            self._silent.set(self.health.silent)
            if silence == NO_POSTS and not self.health.problem:
                self.health.problem = self._reason(silence)
            if self.health.silent != (self._saved.value is not None):
                await self._tell(announce, silence)

    def _silence(self) -> str | None:
        now = time.monotonic()
        overdue = (kind for kind, limit in self._limits.items() if now - self._last[kind] > limit)
        return HALTED if self._halted else next(overdue, None)

    async def _tell(self, announce: Announce, silence: str | None) -> None:
        """Keep trying with the same alert, so that a repeat has the same id."""
        alert = self._alert(silence)
        while True:
            try:
                await announce([alert])
                self._saved.save(silence)
                return
            except Exception as error:
                log.warning("cannot raise a source alert", error=type(error).__name__)
                await asyncio.sleep(CHECK_SECONDS)

    def _reason(self, silence: str | None) -> str:
        if silence is None:
            return "it is being heard from again"
        if silence == NO_POSTS:
            return f"it has sent no post for {_span(self._limits[NO_POSTS])}"
        return self.health.problem or f"it has sent nothing for {_span(self._limits[UNHEARD])}"

    def _alert(self, silence: str | None) -> Alert:
        name, now, reason = self.health.name, datetime.now(UTC), self._reason(silence)
        state, last_heard = "silent" if silence else "recovered", self.health.last_heard
        warning = " Attacks reported only there are being missed." if silence else ""
        return Alert(
            id=derive_id("source", name, state, now),
            kind="source",
            time=now,
            headline=f"Source {name} " + ("has gone silent" if silence else "has recovered"),
            reason=f"{reason[0].upper()}{reason[1:]}.{warning}",
            details={
                "source": name,
                "state": state,
                "last_heard": last_heard.isoformat() if last_heard else None,
            },
        )


def _span(seconds: float) -> str:
    for unit, size in (("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:.0f} {unit}"
    return f"{seconds:g} seconds"
