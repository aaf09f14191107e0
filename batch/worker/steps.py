"""Each analysis with its alerts. A step imports its own analysis, so a broken one fails alone."""

from datetime import timedelta
from typing import Any

import msgspec
import polars as pl

from batch.history import CATCH_ALL
from batch.outcome import Outcome, TooLittleHistory
from batch.worker import changes, wording
from batch.worker.cycle import Cycle
from detectors.alerts import Alert
from detectors.events import GradedEvent
from stream.event_alerts import RECENT, event_time, is_news

Step = tuple[Outcome, list[Alert]]

ALERTS_LOOKED_BACK = 5000


class Memory:
    """What an analysis has announced. It travels in the result, so both are saved in one write.

    Real subscribers have not heard what an exercise announced, so each has a memory of its own.
    """

    def __init__(self, cycle: Cycle, name: str) -> None:
        self._announced = (cycle.model(name) or {}).get("announced", {})
        self._lane = "exercise" if cycle.exercise else "live"

    def recall(self, shape: Any) -> Any:
        """None on a first run."""
        return msgspec.convert(self._announced.get(self._lane), shape | None)

    def keep(self, outcome: Outcome, known: object) -> None:
        outcome.model["announced"] = self._announced | {self._lane: known}


def grades(cycle: Cycle) -> Step:
    from batch.grades import analyse

    return analyse(cycle.events, cycle.model("grades")), []


def types(cycle: Cycle) -> Step:
    from batch.labels import analyse

    return analyse(cycle.events), []


def rank(cycle: Cycle) -> Step:
    from batch.rank import analyse

    return analyse(cycle.events, cycle.comentions), []


def links(cycle: Cycle) -> Step:
    from batch.links import LISTED, analyse

    outcome = analyse(cycle.events)
    memory = Memory(cycle, "links")
    known = memory.recall(changes.KnownLinks)
    table = outcome.tables["links"].to_dicts()
    news, known = changes.likely_links(table, known, LISTED)
    memory.keep(outcome, known)
    return outcome, [wording.link_alert(link, outcome.model["horizon"], cycle) for link in news]


def risk(cycle: Cycle) -> Step:
    from batch.forecast import analyse
    from batch.forecast.tables import HIGH, MEDIUM

    outcome = analyse(cycle.events)
    coming = outcome.tables["risk"].filter(pl.col("quarter") == pl.col("quarter").min())
    risks = dict(coming.filter(pl.col("group") != CATCH_ALL).select("group", "risk").iter_rows())
    memory = Memory(cycle, "risk")
    known = memory.recall(dict[str, changes.Standing])
    moves, known = changes.moved_levels(risks, known, (MEDIUM, HIGH))
    memory.keep(outcome, known)
    quarter = coming["quarter"].first()
    return outcome, [wording.risk_alert(move, str(quarter or ""), cycle) for move in moves]


def grave(cycle: Cycle) -> Step:
    """The gravest events at the end of the history, which were too old to alert on arrival."""
    memory = Memory(cycle, "grave")
    known = memory.recall(list[str])
    recent = _gravest(cycle, RECENT)
    if known is None and not recent:  # A small history seldom ends on a grave month.
        recent = _gravest(cycle, timedelta(days=365))
    news, known = changes.unheard_events(recent, known, _alerted(cycle))
    table = pl.DataFrame(
        [(g.event.id, f"{event_time(g.event):%Y-%m-%d}", g.grade) for g in recent],
        schema={"id": pl.String, "date": pl.String, "grade": pl.Int32},
        orient="row",
    )
    outcome = Outcome({"events": table})
    memory.keep(outcome, known)
    return outcome, wording.event_alerts(news, cycle)


def _gravest(cycle: Cycle, within: timedelta) -> list[GradedEvent]:
    from detectors.hazard import Grader

    if cycle.newest is None:
        raise TooLittleHistory("Telling which events are recent needs events with dates.")
    graded = Grader(cycle.model("grades")).grade(cycle.since(cycle.newest - within))
    recent = (event for event in graded if is_news(event, cycle.newest, within))
    return sorted(recent, key=lambda graded: (graded.grade, -graded.score, graded.event.id))


def _alerted(cycle: Cycle) -> set[str]:
    """The ids of the events that the event agent has announced."""
    alerts = (alert for _, alert in cycle.store.latest_alerts(ALERTS_LOOKED_BACK))
    events = (alert for alert in alerts if alert.kind == "event")
    return {a.details.get("event_id", "") for a in events if a.exercise == cycle.exercise}
