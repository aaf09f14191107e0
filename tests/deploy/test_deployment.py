"""The compose file, checked and then run as plain processes: no Docker engine is needed."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import msgspec
import pytest
import yaml

from benchmarks import invented
from benchmarks.service import Service, wait_for
from deploy.local_kafka import LocalKafka, free_port, what_is_missing
from tests.programs import need, skip_unless_in_ci

ROOT = Path(__file__).parents[2]
RULES = ROOT / "deploy/prometheus/rules.yml"
BOARD = json.loads((ROOT / "deploy/grafana/dashboards/tocsin.json").read_text())
BOARD_QUERIES = [target["expr"] for panel in BOARD["panels"] for target in panel["targets"]]


@pytest.fixture(scope="module")
def services():
    plugin = shutil.which("docker") and not subprocess.call(["docker", "compose", "version"])
    compose = ["docker", "compose"] if plugin else [need("docker-compose")]
    secrets = {"TOCSIN_TOKEN": "an-invented-token-for-this-test", "GRAFANA_PASSWORD": "invented"}
    command = [*compose, "config", "--format", "json"]
    return json.loads(subprocess.check_output(command, cwd=ROOT, env=os.environ | secrets))[
        "services"
    ]


def promtool(*words):
    done = subprocess.run([need("promtool"), *words], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_every_service_has_a_health_check_and_ports_on_loopback_only(services):
    assert all(service["healthcheck"]["test"] for service in services.values())
    ports = [port for service in services.values() for port in service.get("ports", [])]
    assert {port["host_ip"] for port in ports} == {"127.0.0.1"}


def test_prometheus_accepts_its_settings_and_the_rules_fire():
    promtool("check", "config", "--syntax-only", ROOT / "deploy/prometheus/prometheus.yml")
    promtool("check", "rules", RULES)
    promtool("test", "rules", Path(__file__).with_name("rules_test.yml"))


def test_the_boards_queries_parse(tmp_path):
    rules = [{"record": f"panel_{n}", "expr": query} for n, query in enumerate(BOARD_QUERIES)]
    (tmp_path / "board.yml").write_text(yaml.dump({"groups": [{"name": "board", "rules": rules}]}))
    promtool("check", "rules", tmp_path / "board.yml")


def kafka_as_composed(environment, folder):
    """Only the addresses and the folder change."""
    kafka = LocalKafka(folder)
    ports = {"9092": kafka.port, "9093": free_port(), "9094": free_port()}
    properties = {"log.dirs": str(folder / "data")}
    for name, value in environment.items():
        local = re.sub(
            r"(?:kafka|127\.0\.0\.1)?:(909\d)", lambda m: f"127.0.0.1:{ports[m[1]]}", value
        )
        properties.setdefault(name.removeprefix("KAFKA_").lower().replace("_", "."), local)
    advertised = f"CLIENTS://{kafka.address},HOST://127.0.0.1:{ports['9094']}"
    kafka.properties = properties | {"advertised.listeners": advertised}
    return kafka


def test_the_composed_commands_work_and_expose_every_metric_that_is_watched(services, tmp_path):
    skip_unless_in_ci(what_is_missing())
    with ExitStack() as stack:
        kafka = stack.enter_context(kafka_as_composed(services["kafka"]["environment"], tmp_path))
        running = {}
        for name in ("daemon", "worker", "batch"):
            service = services[name]
            env = service["environment"] | {
                "TOCSIN_BROKER": kafka.address,
                "TOCSIN_HOST": "127.0.0.1",
            }
            running[name] = stack.enter_context(
                Service(tmp_path / name, *service["command"], env=env)
            )
            *_, option, check = service["healthcheck"]["test"]
            local_check = check.replace("8750", str(running[name].port))
            subprocess.run([sys.executable, option, local_check], check=True)

        daemon = running["daemon"]
        daemon.request("/api/posts", msgspec.json.encode(invented.attack("Lahore")))
        daemon.request("/api/events", msgspec.json.encode(invented.events(300)))
        wait_for(lambda: b"Lahore" in daemon.get("/api/incidents"))
        wait_for(lambda: running["batch"].metric("tocsin_batch_runs_total", outcome="ok"))
        exposed = "".join(service.get("/metrics").decode() for service in running.values())

    watched = set(
        re.findall(r"\b(?:tocsin|process)_\w+", RULES.read_text() + " ".join(BOARD_QUERIES))
    )
    assert len(watched) > 10
    assert watched <= set(re.findall(r"^(?:# TYPE )?(\w+)", exposed, re.MULTILINE))
