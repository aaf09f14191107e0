"""Run the analyses in a child process, so that no slow, hung or crashed one stops the stream."""

import asyncio
import contextlib
import os
import sys
import time
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncGenerator, AsyncIterator
from pathlib import Path

import msgspec

from batch.worker.reports import Report

# Each analysis, in the order of running, and its step. The child imports a step only to run it.
ANALYSES = {
    "grades": "batch.worker.steps:grades",
    "grave": "batch.worker.steps:grave",
    "rank": "batch.worker.steps:rank",
    "links": "batch.worker.steps:links",
    "risk": "batch.worker.steps:risk",
    "types": "batch.worker.steps:types",
}
HUNG_AFTER_SECONDS = 900.0
LONGEST_REPORT_BYTES = 2**28
# The cores are the stream's. Thread pools also spin when they must share one.
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"], "1")


async def run_analyses(store_path: Path) -> AsyncGenerator[Report, None]:
    """A report for each analysis. If one takes the child down, a new child does the rest."""
    pending = list(ANALYSES)
    while pending:
        async with _child(store_path, pending) as child:
            while pending:
                name, began = pending.pop(0), time.monotonic()
                report = await _next_report(child)
                if isinstance(report, str):
                    yield Report(name, "failed", report, time.monotonic() - began)
                    break
                yield report


@contextlib.asynccontextmanager
async def _child(store_path: Path, names: list[str]) -> AsyncIterator[Process]:
    steps = [f"{name}={ANALYSES[name]}" for name in names]
    child = await asyncio.create_subprocess_exec(
        # -P keeps the working directory, which may hold a folder named batch, off the path.
        *(sys.executable, "-P", "-m", "batch.worker.child", str(store_path), *steps),
        stdin=PIPE,  # Never written: the child ends when it closes.
        stdout=PIPE,
        limit=LONGEST_REPORT_BYTES,
        env=ONE_THREAD | dict(os.environ),
    )
    try:
        yield child
    finally:
        if child.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                child.kill()
        await child.communicate()


async def _next_report(child: Process) -> Report | str:
    """The report, or why there is none."""
    assert child.stdout
    try:
        async with asyncio.timeout(HUNG_AFTER_SECONDS):
            line = await child.stdout.readline()
    except TimeoutError:
        return f"It was stopped after {HUNG_AFTER_SECONDS:g} seconds with no result."
    if line.endswith(b"\n"):
        return msgspec.json.decode(line, type=Report)
    code = await child.wait()
    if code < 0:
        return f"Its process was killed by signal {-code}, perhaps for want of memory."
    return f"Its process ended with code {code}."
