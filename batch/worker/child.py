"""The child process: `python -m batch.worker.child STORE NAME=STEP...`. It only reads the store."""

import os
import pkgutil
import signal
import sys
import threading
import time
import traceback
from datetime import UTC, datetime

import msgspec

from batch.outcome import TooLittleHistory
from batch.worker.cycle import Cycle
from batch.worker.reports import Report
from detectors.errors import InputError
from stream.messages import Result
from stream.store import Store

NICENESS = 10


def main(store_path: str, *steps: str) -> None:
    os.nice(NICENESS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with os.fdopen(os.dup(1), "wb") as reports:
        os.dup2(2, 1)  # Whatever a library prints must not land among the reports.
        cycle = Cycle(Store(store_path), datetime.now(UTC))
        for step in steps:
            began = time.monotonic()
            report = _attempt(cycle, *step.split("="))
            report.seconds = time.monotonic() - began
            reports.write(msgspec.json.encode(report) + b"\n")
            reports.flush()
    _end_with_parent()


def _end_with_parent() -> None:
    """Standard input closes when the parent ends, even by kill -9."""
    os.read(0, 1)
    os._exit(0)


def _attempt(cycle: Cycle, name: str, step: str) -> Report:
    try:
        return _run(cycle, name, step)
    except TooLittleHistory as error:
        return Report(name, "waiting", str(error))
    except InputError as error:
        return Report(name, "failed", str(error))
    except Exception as error:
        message = f"{type(error).__name__}: {error}"[:500]
        return Report(name, "failed", message, traceback=traceback.format_exc())


def _run(cycle: Cycle, name: str, step: str) -> Report:
    revision = cycle.revision(name)
    if cycle.store.revision(name) == revision:
        return Report(name, "unchanged")
    outcome, alerts = pkgutil.resolve_name(step)(cycle)
    cycle.fresh_models[name] = outcome.model
    result = Result(
        name=name,
        revision=revision,
        computed_at=datetime.now(UTC),
        as_of=cycle.newest.date().isoformat() if cycle.newest else None,
        accuracy=outcome.accuracy,
        tables={title: table.to_dicts() for title, table in outcome.tables.items()},
        model=outcome.model,
    )
    return Report(name, "ok", result=result, alerts=alerts)


if __name__ == "__main__":
    main(*sys.argv[1:])
