"""The scheduled worker. The daemon's side only starts a child process and publishes its reports."""

from batch.worker.runs import run_once
from batch.worker.schedule import run_worker

__all__ = ["run_once", "run_worker"]
