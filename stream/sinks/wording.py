"""An alert's facts in words, for the formats that people read."""

from detectors.alerts import Alert
from detectors.places.full_name import full_name


def facts(alert: Alert) -> list[str]:
    """Whichever of the place, toll, confidence and verification are known."""
    known = [
        alert.place and full_name(alert.place),
        alert.killed is not None and f"{alert.killed} killed",
        alert.wounded is not None and f"{alert.wounded} wounded",
        *support(alert),
        alert.verification,
    ]
    return [fact for fact in known if isinstance(fact, str)]


def support(alert: Alert) -> list[str]:
    known = [
        alert.confidence is not None and f"confidence {alert.confidence:.0%}",
        alert.witnesses and f"{alert.witnesses} witness{'' if alert.witnesses == 1 else 'es'}",
    ]
    return [fact for fact in known if isinstance(fact, str)]


def standing(alert: Alert) -> str:
    """Such as "severe incident opened"."""
    return " ".join(word for word in (alert.severity, alert.kind, alert.status) if word)


def web_link(url: str | None) -> str | None:
    """A producer can put anything in a post's `url`; only a web address is passed on."""
    return url if url and url.lower().startswith(("http://", "https://")) else None


def delivery_id(alert: Alert) -> str:
    """A rehearsal must not make a receiver drop the real alert as a repeat."""
    return f"exercise_{alert.id}" if alert.exercise else alert.id
