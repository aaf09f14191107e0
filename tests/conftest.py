import os
import uuid

import pytest
from hypothesis import settings

from deploy.local_kafka import LocalKafka, what_is_missing
from tests.programs import skip_unless_in_ci

# Property tests are seeded and quick, so that a red run can be repeated.
settings.register_profile("tocsin", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("tocsin")


@pytest.fixture(scope="session")
def broker(tmp_path_factory):
    """The address of a real Kafka. KAFKA_FOR_TESTS names one that `make kafka` already runs."""
    if running := os.environ.get("KAFKA_FOR_TESTS"):
        yield running
        return
    skip_unless_in_ci(what_is_missing())
    with LocalKafka(tmp_path_factory.mktemp("kafka")) as kafka:
        yield kafka.address


@pytest.fixture
def prefix(monkeypatch):
    """Gives the test, and every command that it starts, topics of its own."""
    name = f"test-{uuid.uuid4().hex[:8]}"
    monkeypatch.setenv("TOCSIN_KAFKA__PREFIX", name)
    return name
