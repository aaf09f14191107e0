"""One SQLite file: the alerts, events, results and dead letters seen so far, and saved state."""

import asyncio
import sqlite3
import time
from collections.abc import Iterator, Sequence
from datetime import timedelta
from pathlib import Path

import msgspec

from detectors.alerts import Alert
from detectors.errors import InputError
from detectors.events import GradedEvent
from stream.messages import DeadLetter, Result

# Step n takes the file from format version n to n + 1. Add steps; never edit a released one.
MIGRATIONS = [
    """
    CREATE TABLE alerts (
        seq INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL, exercise INTEGER NOT NULL,
        kind TEXT NOT NULL, incident_id TEXT, time REAL NOT NULL, stored_at REAL NOT NULL,
        body BLOB NOT NULL, UNIQUE (id, exercise));
    CREATE INDEX alerts_by_incident ON alerts (incident_id, seq);
    CREATE TABLE citations (post_id TEXT, seq INTEGER, PRIMARY KEY (post_id, seq)) WITHOUT ROWID;
    CREATE TABLE events (
        id TEXT PRIMARY KEY, event BLOB NOT NULL, grade INTEGER NOT NULL, score REAL NOT NULL,
        reasons BLOB NOT NULL, geocoded INTEGER NOT NULL);
    CREATE TABLE results (name TEXT PRIMARY KEY, revision TEXT NOT NULL, body BLOB NOT NULL);
    CREATE TABLE dead_letters (id TEXT PRIMARY KEY, time REAL NOT NULL, body BLOB NOT NULL);
    CREATE TABLE state (key TEXT PRIMARY KEY, value BLOB NOT NULL);
    """
]

_encode = msgspec.json.encode
_decode_alert = msgspec.json.Decoder(Alert).decode


class Store:
    """Every write is durable when it returns. Use an instance from one thread only."""

    def __init__(self, path: Path | str) -> None:
        self.db = sqlite3.connect(path, timeout=30)
        # secure_delete overwrites the text of a deleted post instead of just unlinking it.
        self.db.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON"
        )
        self._migrate(path)
        self._arrival = asyncio.Event()

    def _migrate(self, path: Path | str) -> None:
        (version,) = self.db.execute("PRAGMA user_version").fetchone()
        if version > len(MIGRATIONS):
            raise InputError(f"{path} was written by a newer Tocsin (format {version}); upgrade.")
        for reached, step in enumerate(MIGRATIONS[version:], version + 1):
            self.db.executescript(f"BEGIN; {step}; PRAGMA user_version={reached}; COMMIT")

    def close(self) -> None:
        self.db.close()

    # Alerts. Each gets a sequence number, which readers use as their cursor.

    def add_alerts(self, alerts: Sequence[Alert]) -> None:
        """Keep each alert once, and erase the text of the posts that it withdraws."""
        with self.db:
            for alert in alerts:
                self._add_alert(alert)
                for post_id in alert.withdrawn:
                    self._erase_text(post_id)
        if any(alert.withdrawn for alert in alerts):
            self.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # The log holds old pages too.
        self._arrival.set()
        self._arrival = asyncio.Event()

    def _add_alert(self, alert: Alert) -> None:
        keys = (alert.id, alert.exercise, alert.kind, alert.incident_id)
        added = self.db.execute(
            "INSERT OR IGNORE INTO alerts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
            (*keys, alert.time.timestamp(), time.time(), _encode(alert)),
        )
        if added.rowcount:
            cited = [(post.id, added.lastrowid) for post in alert.evidence]
            self.db.executemany("INSERT OR IGNORE INTO citations VALUES (?, ?)", cited)

    def _erase_text(self, post_id: str) -> None:
        citing = "seq IN (SELECT seq FROM citations WHERE post_id = ?)"
        for seq, alert in self._alerts(citing, post_id):
            for post in alert.evidence:
                if post.id == post_id:
                    post.text = None
            self.db.execute("UPDATE alerts SET body = ? WHERE seq = ?", (_encode(alert), seq))

    def _alerts(self, clause: str, *values: object) -> list[tuple[int, Alert]]:
        rows = self.db.execute(f"SELECT seq, body FROM alerts WHERE {clause}", values)
        return [(seq, _decode_alert(body)) for seq, body in rows]

    def alerts_after(self, seq: int, limit: int = 500) -> list[tuple[int, Alert]]:
        """The next alerts in arrival order, with their sequence numbers."""
        return self._alerts("seq > ? ORDER BY seq LIMIT ?", seq, limit)

    def latest_alerts(self, limit: int = 500) -> list[tuple[int, Alert]]:
        """The newest alerts, newest first."""
        return self._alerts("1 ORDER BY seq DESC LIMIT ?", limit)

    def last_seq(self) -> int:
        return int(self.db.execute("SELECT coalesce(max(seq), 0) FROM alerts").fetchone()[0])

    async def wait_for_alerts(self, after: int) -> None:
        """Return as soon as the store holds an alert with a later sequence number."""
        while self.last_seq() <= after:
            await self._arrival.wait()

    def timeline(self, incident_id: str) -> list[Alert]:
        """All of an incident's alerts, oldest first."""
        return [alert for _, alert in self._alerts("incident_id = ? ORDER BY seq", incident_id)]

    # Events.

    def put_events(self, events: Sequence[GradedEvent]) -> None:
        """A record with a known id replaces the old one."""
        rows = [
            (e.event.id, _encode(e.event), e.grade, e.score, _encode(e.reasons), e.geocoded)
            for e in events
        ]
        with self.db:
            self.db.executemany("REPLACE INTO events VALUES (?, ?, ?, ?, ?, ?)", rows)

    def count_events(self) -> int:
        return int(self.db.execute("SELECT count(*) FROM events").fetchone()[0])

    def event_lines(self) -> bytes:
        """Every stored event as JSON Lines, in the order of their ids."""
        return b"\n".join(row[0] for row in self.db.execute("SELECT event FROM events ORDER BY id"))

    # Batch results.

    def put_results(self, results: Sequence[Result]) -> None:
        rows = [(result.name, result.revision, _encode(result)) for result in results]
        with self.db:
            self.db.executemany("REPLACE INTO results VALUES (?, ?, ?)", rows)

    def result(self, name: str) -> Result | None:
        row = self.db.execute("SELECT body FROM results WHERE name = ?", (name,)).fetchone()
        return msgspec.json.decode(row[0], type=Result) if row else None

    def revision(self, name: str) -> str | None:
        """A cheap way to learn whether a result has changed."""
        row = self.db.execute("SELECT revision FROM results WHERE name = ?", (name,)).fetchone()
        return row[0] if row else None

    def comentions(self) -> list[tuple[str, str, int]]:
        """How often attack reports have named two things together."""
        result = self.result("comentions")
        return [tuple(row) for row in result.model["pairs"]] if result else []

    # Dead letters.

    def add_dead_letters(self, letters: Sequence[DeadLetter]) -> None:
        """Keep each letter once; one marked as resubmitted is taken out again."""
        with self.db:
            for letter in letters:
                if letter.resubmitted:
                    self.db.execute("DELETE FROM dead_letters WHERE id = ?", (letter.id,))
                else:
                    row = (letter.id, letter.time.timestamp(), _encode(letter))
                    self.db.execute("INSERT OR IGNORE INTO dead_letters VALUES (?, ?, ?)", row)

    def dead_letters(self, limit: int = -1) -> Iterator[DeadLetter]:
        """Newest first."""
        rows = self.db.execute("SELECT body FROM dead_letters ORDER BY rowid DESC LIMIT ?", [limit])
        return (msgspec.json.decode(body, type=DeadLetter) for (body,) in rows)

    def count_dead_letters(self) -> int:
        return int(self.db.execute("SELECT count(*) FROM dead_letters").fetchone()[0])

    def expire_dead_letters(self, age: timedelta) -> None:
        with self.db:
            oldest = time.time() - age.total_seconds()
            self.db.execute("DELETE FROM dead_letters WHERE time < ?", (oldest,))

    # Cursors, counters and checkpoints, each under its owner's key.

    def save(self, key: str, value: bytes) -> None:
        with self.db:
            self.db.execute("REPLACE INTO state VALUES (?, ?)", (key, value))

    def load(self, key: str) -> bytes | None:
        row = self.db.execute("SELECT value FROM state WHERE key = ?", (key,)).fetchone()
        return row[0] if row else None
