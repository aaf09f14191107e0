"""Kill the batch worker in mid-run; after a restart its alerts must be those of a calm run."""

import asyncio
from contextlib import ExitStack
from pathlib import Path

import msgspec

from benchmarks.faults.rig import running_rig, until
from benchmarks.invented import START
from benchmarks.service import Service
from stream.store import Store
from stream.topics import EVENTS
from tocsin.demo_data import history


async def batch_alerts(folder: Path, broker: str | None, *, kill: bool) -> set[tuple[str, str]]:
    """The kind and id of each alert that an invented history raises."""
    async with running_rig(folder, broker) as rig:
        with ExitStack() as stack:
            store = stack.enter_context(rig.store())
            await rig.send(EVENTS, [msgspec.json.encode(event) for event in history(START)])
            await rig.committed(EVENTS)
            worker = rig.daemon
            if broker:
                worker = stack.enter_context(Service(folder / "batch", "batch", env=rig.env))
            if kill:
                await until(lambda: store.revision("grades"))
                worker.kill()
                if store.revision("types"):
                    raise RuntimeError("the run was over before the kill")
                await asyncio.to_thread(worker.start)
            await until(lambda: _all_done(store))
            await rig.drained()
            return {(alert.kind, alert.id) for _, alert in store.alerts_after(0)}


def _all_done(store: Store) -> bool:
    status = store.result("batch")
    return status is not None and all(run["state"] == "ok" for run in status.tables["runs"])
