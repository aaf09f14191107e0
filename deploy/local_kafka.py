"""Run one real Apache Kafka node on loopback, for development, tests and benchmarks.

Needs Java 17 or later, and Maven to fetch the release that kafka/pom.xml names.
"""

import argparse
import contextlib
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path
from typing import Self

POM = Path(__file__).parent / "kafka" / "pom.xml"
CACHE = Path(__file__).parent.parent / ".cache"
CLUSTER_ID = "dG9jc2luLWxvY2FsLWRldg"
START_SECONDS = 180


def what_is_missing() -> str | None:
    if shutil.which("java") and shutil.which("mvn"):
        return None
    return "Kafka needs Java 17+ and Maven (Debian: apt-get install default-jre-headless maven)."


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


def classpath() -> str:
    saved = CACHE / "kafka.classpath"
    if not saved.exists() or saved.stat().st_mtime < POM.stat().st_mtime:
        goal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath"
        saved.unlink(missing_ok=True)
        subprocess.run(
            ["mvn", "-q", "-B", "-f", POM, goal, f"-Dmdep.outputFile={saved}"], check=True
        )
    return saved.read_text()


class LocalKafka:
    """A KRaft node that keeps its data in `folder`. Change `properties` before starting it."""

    def __init__(self, folder: Path, port: int | None = None) -> None:
        self.folder = folder.resolve()
        self.port = port or free_port()
        self.address = f"127.0.0.1:{self.port}"
        self.config = self.folder / "server.properties"
        self.log = self.folder / "kafka.log"
        self.folder.mkdir(parents=True, exist_ok=True)
        self.properties = self._properties()

    def _properties(self) -> dict[str, object]:
        controller = f"127.0.0.1:{free_port()}"
        return {
            "process.roles": "broker,controller",
            "node.id": 1,
            "listeners": f"CLIENTS://{self.address},CONTROLLER://{controller}",
            "listener.security.protocol.map": "CLIENTS:PLAINTEXT,CONTROLLER:PLAINTEXT",
            "inter.broker.listener.name": "CLIENTS",
            "controller.listener.names": "CONTROLLER",
            "controller.quorum.voters": f"1@{controller}",
            "log.dirs": (self.folder / "data").as_posix(),
            "auto.create.topics.enable": "false",
            "offsets.topic.replication.factor": 1,
            "offsets.topic.num.partitions": 1,
            "transaction.state.log.replication.factor": 1,
            "transaction.state.log.min.isr": 1,
            "group.initial.rebalance.delay.ms": 0,
            "group.min.session.timeout.ms": 1000,
        }

    def _java(self, *arguments: str | Path) -> "subprocess.Popen[bytes]":
        java = ["java", "-Xmx1g", "-XX:+UseSerialGC", "-cp", classpath()]
        with self.log.open("ab") as log:
            return subprocess.Popen([*java, *arguments], stdout=log, stderr=log)

    def start(self) -> None:
        self.config.write_text(
            "".join(f"{key}={value}\n" for key, value in self.properties.items())
        )
        if not (self.folder / "data").exists():
            self._java(
                "kafka.tools.StorageTool", "format", "-t", CLUSTER_ID, "-c", self.config
            ).wait()
        self.log.write_bytes(b"")
        self.process = self._java("kafka.Kafka", self.config)
        deadline = time.monotonic() + START_SECONDS
        while b"Kafka Server started" not in self.log.read_bytes():
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise RuntimeError(f"Kafka did not start; see {self.log}")
            time.sleep(0.2)

    def stop(self) -> None:
        self.process.terminate()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(30)
        self.kill()

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=9092)
    parser.add_argument("--folder", type=Path, default=CACHE / "kafka")
    options = parser.parse_args()
    if missing := what_is_missing():
        sys.exit(missing)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt), LocalKafka(options.folder, options.port) as kafka:
        print(f"Kafka is listening on {kafka.address}. Ctrl-C stops it.", flush=True)
        kafka.process.wait()


if __name__ == "__main__":
    main()
