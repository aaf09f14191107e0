"""Alerts for a spreadsheet or a GIS: the same columns as CSV and as GeoJSON."""

import csv
import io
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

import msgspec

from detectors.alerts import Alert
from detectors.plain_text import spreadsheet_cell
from stream.sinks.wording import web_link

ALERT_COLUMNS = (
    *("id", "kind", "time", "exercise", "headline", "reason", "severity", "grade", "confidence"),
    *("killed", "wounded", "incident_id", "status", "first_seen", "verification", "witnesses"),
)
PLACE_COLUMNS = ("province", "country", "lat", "lon", "precision", "geonameid")
COLUMNS = (*ALERT_COLUMNS, "place", *PLACE_COLUMNS, "links")


def newest_first(alerts: Iterable[Alert]) -> list[list[Alert]]:
    """Gather each incident's alerts into a timeline. Any other alert is a timeline of one."""
    timelines: dict[tuple[str, bool], list[Alert]] = {}
    for alert in alerts:
        key = (alert.incident_id or alert.id, alert.exercise)
        timelines[key] = timelines.pop(key, [])  # Moves it to the end.
        timelines[key].append(alert)
    return list(reversed(timelines.values()))


def as_csv(alerts: Iterable[Alert]) -> bytes:
    return csv_table(COLUMNS, map(_row, alerts))


def as_geojson(alerts: Iterable[Alert]) -> bytes:
    features = [_feature(alert) for alert in alerts]
    return msgspec.json.encode({"type": "FeatureCollection", "features": features}) + b"\n"


def csv_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(columns)
    writer.writerows(map(_cell, row) for row in rows)
    return table.getvalue().encode()


def _row(alert: Alert) -> list[object]:
    return [
        *(getattr(alert, column) for column in ALERT_COLUMNS),
        *(getattr(alert.place, column, None) for column in ("name", *PLACE_COLUMNS)),
        " ".join(filter(None, (web_link(post.url) for post in alert.evidence))),
    ]


def _cell(value: object) -> object:
    if isinstance(value, datetime):
        return f"{value.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
    if isinstance(value, bool):
        return str(value).lower()
    return spreadsheet_cell(value) if isinstance(value, str) else value


def _feature(alert: Alert) -> dict[str, object]:
    place = alert.place
    return {
        "type": "Feature",
        "id": alert.incident_id or alert.id,
        "geometry": place and {"type": "Point", "coordinates": [place.lon, place.lat]},
        "properties": dict(zip(COLUMNS, _row(alert), strict=True)),
    }
