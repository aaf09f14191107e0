"""What has been published about each incident, so that deleted posts can be withdrawn."""

from collections.abc import Iterable

import msgspec
from msgspec.structs import replace

from detectors.alerts import Alert
from detectors.incidents import notices
from detectors.incidents.talk import DAY

KEPT_FOR = 30 * DAY
MAX_ENTRIES = 1200
MAX_CITED = 10_000


class Entry(msgspec.Struct, array_like=True):
    latest: Alert
    cited: list[str] = []
    withdrawn: list[str] = []


class Ledger:
    def __init__(self, entries: dict[str, Entry] | None = None) -> None:
        self.entries = entries or {}  # By incident, the least recently published first.
        self._citing: dict[str, list[str]] = {}  # The incidents that cite each post.
        for incident_id, entry in self.entries.items():
            for post_id in entry.cited:
                self._citing.setdefault(post_id, []).append(incident_id)

    def record(self, alert: Alert) -> None:
        incident_id = str(alert.incident_id)
        entry = self.entries[incident_id] = self.entries.pop(incident_id, Entry(alert))
        entry.latest = alert
        for evidence in alert.evidence:
            if evidence.id not in entry.cited and evidence.id not in entry.withdrawn:
                entry.cited.append(evidence.id)
                self._citing.setdefault(evidence.id, []).append(incident_id)
        while len(self.entries) > MAX_ENTRIES or len(self._citing) > MAX_CITED:
            self._drop(next(iter(self.entries)))

    def up_to_date(self, alert: Alert) -> Alert:
        """An analyst may have been looking at an older alert, or at a post since deleted."""
        entry = self.entries.get(str(alert.incident_id))
        if entry is None:
            return alert
        shown = {post.id: post for post in alert.evidence if post.id not in entry.withdrawn}
        return replace(entry.latest, evidence=[shown.get(e.id, e) for e in entry.latest.evidence])

    def drop_text(self, incident_id: str) -> None:
        """Of an incident that has ended, ids and links are enough."""
        if entry := self.entries.get(incident_id):
            entry.latest = notices.without_text(entry.latest, entry.cited)

    def withdraw(self, post_ids: Iterable[str]) -> list[Alert]:
        """One alert for each incident that ever cited any of these posts."""
        deleted: dict[str, list[str]] = {}
        for post_id in sorted(self._citing.keys() & post_ids):
            for incident_id in self._citing.pop(post_id):
                deleted.setdefault(incident_id, []).append(post_id)
        alerts = []
        for incident_id, gone in sorted(deleted.items()):
            entry = self.entries[incident_id]
            entry.cited = [post_id for post_id in entry.cited if post_id not in gone]
            entry.withdrawn += gone
            entry.latest = notices.withdrawal(entry.latest, gone)
            alerts.append(entry.latest)
        return alerts

    def expire(self, now: float) -> None:
        for incident_id, entry in list(self.entries.items()):
            if now - entry.latest.time.timestamp() > KEPT_FOR:
                self._drop(incident_id)

    def _drop(self, incident_id: str) -> None:
        for post_id in self.entries.pop(incident_id).cited:
            self._citing[post_id].remove(incident_id)
            if not self._citing[post_id]:
                del self._citing[post_id]
