"""A `tocsin` service in a process of its own, for tests, fault runs and benchmarks."""

import os
import signal
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Self, TypeVar

from prometheus_client.parser import text_string_to_metric_families

from deploy.local_kafka import free_port

TOCSIN = [sys.executable, "-m", "tocsin"]
T = TypeVar("T")


def wait_for(check: Callable[[], T], seconds: float = 120, pause: float = 0.05) -> T:
    """Return the first true result of `check`."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"{check} was not true within {seconds} s")
        time.sleep(pause)
    return result


class Service:
    def __init__(
        self,
        folder: Path,
        *words: str,
        env: Mapping[str, str] | None = None,
        core: int | None = None,
    ) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.port = folder, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.store_path = folder / "tocsin-data" / "tocsin.db"
        self.log = folder / "log"
        self._command = [*pinned_to(core), *TOCSIN, *words, "--port", str(self.port)]
        self._env = {**os.environ, **(env or {})}

    def launch(self) -> None:
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                self._command, cwd=self.folder, env=self._env, stdout=log, stderr=log
            )

    def start(self) -> Self:
        self.launch()
        try:
            wait_for(lambda: self.process.poll() is not None or self.ready(), pause=0.02)
        except TimeoutError:
            self.kill()
        if self.process.poll() is not None:
            raise RuntimeError(f"tocsin did not start:\n{self.log.read_text()[-3000:]}")
        return self

    def ready(self) -> bool:
        try:
            return bool(self.get("/readyz"))
        except OSError:
            return False

    def get(self, path: str) -> bytes:
        return self.request(path, None)

    def request(self, path: str, body: bytes | None) -> bytes:
        token = self._env.get("TOCSIN_TOKEN")
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        request = urllib.request.Request(self.url + path, body, headers)
        with urllib.request.urlopen(request, timeout=120) as response:
            return bytes(response.read())

    def metric(self, name: str, **labels: str) -> float:
        """The sum of the samples that have this name and these labels."""
        families = text_string_to_metric_families(self.get("/metrics").decode())
        samples = (sample for family in families for sample in family.samples)
        return sum(
            s.value for s in samples if s.name == name and labels.items() <= s.labels.items()
        )

    def megabytes(self, field: str = "VmHWM") -> float:
        """Resident memory: its peak so far or, with "VmRSS", now."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split(f"{field}:")[1].split()[0]) / 1024

    @contextmanager
    def paused(self) -> Iterator[None]:
        self.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)

    def stop(self) -> int:
        self.process.send_signal(signal.SIGTERM)
        try:
            return self.process.wait(60)
        finally:
            self.kill()

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.stop()


def pinned_to(core: int | None) -> list[str]:
    """The words that keep a command on one core."""
    return [] if core is None else ["taskset", "--cpu-list", str(core)]
