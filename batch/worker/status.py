"""How each analysis last fared: the result named "batch", and the metrics."""

from datetime import UTC, datetime
from typing import Literal

import msgspec
import structlog
from prometheus_client import Counter, Gauge

from batch.worker.reports import Report
from detectors.records import derive_id
from stream.messages import Result
from stream.store import Store

log = structlog.get_logger()

RUNS = Counter("tocsin_batch_runs_total", "Analyses attempted.", ["analysis", "outcome"])
FAILED = Gauge("tocsin_batch_failed", "1 if the analysis's last run failed.", ["analysis"])
LAST_SUCCESS = Gauge(
    "tocsin_batch_last_success_timestamp_seconds",
    "When the analysis's result was last computed, or found to be up to date.",
    ["analysis"],
)
DURATION = Gauge("tocsin_batch_duration_seconds", "How long it last worked.", ["analysis"])


class Run(msgspec.Struct):
    analysis: str
    state: Literal["ok", "failed", "waiting"] = "waiting"
    message: str = ""
    seconds: float = 0
    last_success: datetime | None = None


class Status:
    def __init__(self, store: Store) -> None:
        saved = store.result("batch")
        runs = msgspec.convert(saved.tables["runs"] if saved else [], list[Run])
        self._runs = {run.analysis: run for run in runs}
        for run in runs:
            _export(run)

    def record(self, report: Report) -> None:
        name = report.analysis
        run = self._runs.setdefault(name, Run(name))
        run.state = "ok" if report.outcome == "unchanged" else report.outcome
        run.message = report.message
        if report.outcome != "unchanged":
            run.seconds = round(report.seconds, 3)
        if run.state == "ok":
            run.last_success = datetime.now(UTC)
        RUNS.labels(name, report.outcome).inc()
        _export(run)
        if run.state == "failed":
            log.error(
                "an analysis failed", analysis=name, why=run.message, exception=report.traceback
            )
        elif report.outcome == "ok":
            log.info("analysed", analysis=name, seconds=run.seconds, alerts=len(report.alerts))

    def result(self, next_run: datetime | None) -> Result:
        now = datetime.now(UTC)
        return Result(
            name="batch",
            revision=derive_id(now),
            computed_at=now,
            tables={"runs": msgspec.to_builtins(list(self._runs.values()))},
            model={"next_run": next_run.isoformat() if next_run else None},
        )


def _export(run: Run) -> None:
    FAILED.labels(run.analysis).set(run.state == "failed")
    DURATION.labels(run.analysis).set(run.seconds)
    if run.last_success:
        LAST_SUCCESS.labels(run.analysis).set(run.last_success.timestamp())
