"""Hazard grades, from 1 (gravest) to 5, for recorded events and for incidents."""

from typing import TYPE_CHECKING, Any

from detectors.hazard.scale import grade_toll

if TYPE_CHECKING:
    from detectors.hazard.grader import Grader

__all__ = ["Grader", "grade_toll"]


def __getattr__(name: str) -> Any:
    # Grader needs polars, which the path that only follows posts should not wait for.
    if name == "Grader":
        from detectors.hazard.grader import Grader

        return Grader
    raise AttributeError(name)
