"""The one filter that subscriptions, feeds and `tocsin alerts` share."""

import re
from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, StringConstraints, ValidationError, field_validator

from detectors.alerts import SEVERITIES, Alert, Kind, Severity
from detectors.distance import km_between
from detectors.errors import InputError
from stream.section import Section

INCIDENTS_REMEMBERED = 10_000
SECONDS_IN = {"s": 1, "m": 60, "h": 3600, "d": 86400}


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


AnyCase = BeforeValidator(_lower)
Latitude = Annotated[float, Field(ge=-90, le=90)]
Longitude = Annotated[float, Field(ge=-180, le=180)]
Kilometres = Annotated[float, Field(gt=0)]
Code = Annotated[str, StringConstraints(strip_whitespace=True, to_upper=True)]


class AlertFilter(Section):
    """An alert must meet every condition that is set."""

    kind: list[Annotated[Kind, AnyCase]] = []
    severity: Annotated[Severity, AnyCase] | None = None  # This or graver.
    confidence: float | None = Field(None, ge=0, le=1)  # This or higher.
    country: list[Code] = []
    near: tuple[Latitude, Longitude, Kilometres] | None = None
    exercise: Annotated[Literal["exclude", "include", "only"], AnyCase] = "exclude"

    @field_validator("kind", "country", "near", mode="before")
    @classmethod
    def _split_at_commas(cls, value: object) -> object:
        return value.split(",") if isinstance(value, str) else value

    @field_validator("near", mode="before")
    @classmethod
    def _three_numbers(cls, value: object) -> object:
        if isinstance(value, str) and value.count(",") != 2:
            raise ValueError("give latitude, longitude and kilometres, as 34.5,69.2,50")
        return value

    @field_validator("country")
    @classmethod
    def _two_letters(cls, codes: list[str]) -> list[str]:
        if not all(len(code) == 2 and code.isascii() and code.isalpha() for code in codes):
            raise ValueError("give two-letter ISO 3166 codes, such as PK")
        return codes

    def concerns(self, alert: Alert) -> bool:
        """The conditions that no later update of an incident can change."""
        if self.exercise == ("exclude" if alert.exercise else "only"):
            return False
        return not self.kind or alert.kind in self.kind

    def matches(self, alert: Alert) -> bool:
        if not self.concerns(alert):
            return False
        # A dead feed must never look like calm, wherever and whatever the subscriber watches.
        if alert.kind == "source":
            return True
        return self._grave_enough(alert) and self._sure_enough(alert) and self._in_area(alert)

    def _grave_enough(self, alert: Alert) -> bool:
        if self.severity is None:
            return True
        return alert.severity in SEVERITIES[: SEVERITIES.index(self.severity) + 1]

    def _sure_enough(self, alert: Alert) -> bool:
        # An alert with no confidence, such as a recorded event, is not in doubt.
        return alert.confidence is None or alert.confidence >= (self.confidence or 0)

    def _in_area(self, alert: Alert) -> bool:
        place = alert.place
        if place is None:
            return not self.country and self.near is None
        if self.country and place.country not in self.country:
            return False
        return self.near is None or km_between(*self.near[:2], place.lat, place.lon) <= self.near[2]


def parse_filter(conditions: Mapping[str, Any]) -> AlertFilter:
    """Build a filter from a query string or from flags, where blank means not set."""
    given = {name: value for name, value in conditions.items() if value not in (None, "")}
    try:
        return AlertFilter(**given)
    except ValidationError as error:
        faults = (f"{fault['loc'][0]}: {fault['msg']}" for fault in error.errors())
        raise InputError(f"Bad filter. {'; '.join(faults)}") from None


def parse_since(text: str) -> datetime:
    """A date, a time (in UTC unless it says otherwise), or an age such as 90m, 2h or 7d."""
    if age := re.fullmatch(r"(\d{1,5})\s*([smhd])", text.strip().lower()):
        return datetime.now(UTC) - timedelta(seconds=int(age[1]) * SECONDS_IN[age[2]])
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        raise InputError(
            "Give `since` as a date or time (2026-03-01T12:00Z), or as an age (90m, 2h, 7d)."
        ) from None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


class Selection:
    """A filter over a run of alerts, which stays with an incident once it has matched.

    Whoever heard of an attack must also hear that it was milder, elsewhere or untrue.
    """

    def __init__(self, wanted: AlertFilter) -> None:
        self._wanted = wanted
        self._followed: dict[tuple[str, bool], bool] = {}

    def takes(self, alert: Alert, earlier: Callable[[], Iterable[Alert]] = tuple) -> bool:
        """`earlier` gives the incident's previous alerts, in case it began before this run."""
        if alert.incident_id is None or not self._wanted.concerns(alert):
            return self._wanted.matches(alert)
        key = (alert.incident_id, alert.exercise)
        known = self._followed.pop(key, None)
        followed = known or self._wanted.matches(alert)
        if not followed and known is None:
            followed = any(map(self._wanted.matches, earlier()))
        self._followed[key] = followed
        if len(self._followed) > INCIDENTS_REMEMBERED:
            del self._followed[next(iter(self._followed))]
        return followed
