"""Alerts in the Common Alerting Protocol (CAP) 1.2, and an Atom feed of them."""

import re
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement, tostring

from detectors.alerts import Alert
from detectors.places.full_name import full_name
from detectors.plain_text import one_line
from stream.sinks.wording import delivery_id, facts, standing

CAP = "urn:oasis:names:tc:emergency:cap:1.2"
ATOM = "http://www.w3.org/2005/Atom"
SENDER = "tocsin"

# CAP has four steps where Tocsin has five.
SEVERITY = {
    "extreme": "Extreme",
    "severe": "Severe",
    "serious": "Severe",
    "moderate": "Moderate",
    "minor": "Minor",
}
# What an alert of each kind is called, and how soon it calls for action.
EVENT_AND_URGENCY = {
    "incident": ("Reported attack", "Immediate"),
    "event": ("Recorded attack", "Past"),
    "link": ("Likely new link", "Future"),
    "risk": ("Raised risk of attack", "Future"),
    "source": ("Source status", "Unknown"),
}
RADIUS_KM = {"site": 1, "city": 15, "district": 40, "province": 150}


def cap_message(alert: Alert, earlier: Iterable[Alert] = ()) -> Element:
    """`earlier` holds the incident's previous alerts, which this one supersedes."""
    references = " ".join(f"{SENDER},{_identifier(old)},{_time(old.time)}" for old in earlier)
    message = Element("alert", xmlns=CAP)
    header = {  # The schema fixes the order, here and below.
        "identifier": _identifier(alert),
        "sender": SENDER,
        "sent": _time(alert.time),
        "status": _status(alert),
        "msgType": "Cancel" if _withdrawn(alert) else "Update" if references else "Alert",
        "scope": "Public",
        "note": "From a replay or the demo; not a live alert." if alert.exercise else None,
        "references": references,
        "incidents": alert.incident_id and quote(alert.incident_id),
    }
    _add(message, header)
    _describe(SubElement(message, "info"), alert)
    return message


def cap_feed(messages: Iterable[tuple[Alert, Iterable[Alert], str | None]]) -> bytes:
    """Each entry holds an alert's whole message, and links to it if it has an address."""
    feed = Element("feed", xmlns=ATOM)
    now = datetime.now(UTC).isoformat(timespec="seconds")
    _add(feed, {"id": "urn:tocsin:alerts", "title": "Tocsin alerts", "updated": now})
    _add(SubElement(feed, "author"), {"name": "Tocsin"})
    for alert, earlier, address in messages:
        entry = SubElement(feed, "entry")
        heading = {
            "id": f"urn:tocsin:alert:{_identifier(alert)}",
            "title": ("EXERCISE: " if alert.exercise else "") + alert.headline,
            "updated": alert.time.astimezone(UTC).isoformat(timespec="seconds"),
            "summary": alert.reason,
        }
        _add(entry, heading)
        if address:
            SubElement(entry, "link", href=address, type="application/cap+xml")
        SubElement(entry, "content", type="text/xml").append(cap_message(alert, earlier))
    return as_xml(feed)


def as_xml(root: Element) -> bytes:
    return bytes(tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"


def _describe(info: Element, alert: Alert) -> None:
    event, urgency = EVENT_AND_URGENCY[alert.kind]
    description = {
        "category": "Other" if alert.kind == "source" else "Security",
        "event": event,
        "urgency": "Past" if alert.status == "closed" or _withdrawn(alert) else urgency,
        "severity": SEVERITY.get(alert.severity or "", "Unknown"),
        "certainty": _certainty(alert),
        "onset": _time(alert.first_seen) if alert.first_seen else None,
        "senderName": "Tocsin (automatic)",
        "headline": alert.headline[:160],  # The length that CAP suggests.
        "description": " · ".join([standing(alert).capitalize(), *facts(alert), alert.reason]),
    }
    _add(info, description)
    if place := alert.place:
        area = SubElement(info, "area")
        radius = RADIUS_KM.get(place.precision)  # A circle would misstate a whole country.
        circle = radius and f"{place.lat:.4f},{place.lon:.4f} {radius}"
        _add(area, {"areaDesc": full_name(place) or "Unnamed place", "circle": circle or None})
        if place.country:
            _add(SubElement(area, "geocode"), {"valueName": "ISO3166-1", "value": place.country})


def _status(alert: Alert) -> str:
    if alert.exercise:
        return "Exercise"
    return "System" if alert.kind == "source" else "Actual"


def _withdrawn(alert: Alert) -> bool:
    return alert.status in ("retracted", "merged") or alert.verification == "dismissed"


def _certainty(alert: Alert) -> str:
    if alert.status == "retracted" or alert.verification == "dismissed":
        return "Unlikely"
    if alert.verification == "confirmed" or alert.kind in ("event", "source"):
        return "Observed"
    likely = alert.status != "disputed" and (alert.confidence or 0) > 0.5
    return "Likely" if likely else "Possible"


def _identifier(alert: Alert) -> str:
    return quote(delivery_id(alert))  # CAP allows no space, comma, < or &.


def _time(moment: datetime) -> str:
    """CAP takes whole seconds, and writes UTC as -00:00."""
    return moment.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "-00:00")


def _add(parent: Element, children: Mapping[str, str | None]) -> None:
    for tag, text in children.items():
        if text:  # XML cannot hold control characters or these two, even escaped.
            SubElement(parent, tag).text = re.sub("[\ufffe\uffff]", "", one_line(text))
