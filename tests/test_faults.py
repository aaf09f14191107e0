"""A short version of `make faults`."""

import asyncio
import sys

import pytest

from benchmarks.faults import disturbances
from benchmarks.faults.audit import faults_in
from benchmarks.faults.batch_kill import batch_alerts
from benchmarks.faults.trial import Trial
from deploy.local_kafka import LocalKafka, what_is_missing
from tests.programs import skip_unless_in_ci

ATTACKS, KILLS = 6, 3

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the faults use Linux's prlimit")


@pytest.fixture(scope="module")
def own_kafka(tmp_path_factory):
    """Not the shared broker, because one trial kills it."""
    skip_unless_in_ci(what_is_missing())
    with LocalKafka(tmp_path_factory.mktemp("kafka")) as kafka:
        yield kafka


@pytest.fixture(scope="module")
def calm(tmp_path_factory):
    trial = Trial(tmp_path_factory.mktemp("calm"), None, ATTACKS, KILLS)
    outcome = asyncio.run(disturbances.calm(trial))
    assert len(outcome.incidents()) == ATTACKS and outcome.reports() and outcome.events
    return outcome


async def assert_harmless(disturb, trial, calm):
    faults = faults_in(await disturb(trial), calm, trial.poison, in_order=trial.in_order)
    assert faults == dict.fromkeys(faults, 0)


@pytest.mark.parametrize("disturb", disturbances.ON_BOTH)
async def test_with_no_broker(disturb, calm, tmp_path):
    await assert_harmless(disturb, Trial(tmp_path, None, ATTACKS, KILLS), calm)


@pytest.mark.parametrize("disturb", disturbances.ON_BOTH + disturbances.ON_KAFKA)
async def test_on_kafka(disturb, calm, own_kafka, tmp_path):
    await assert_harmless(disturb, Trial(tmp_path, own_kafka, ATTACKS, KILLS), calm)


async def test_events_through_kafka_raise_the_same_alerts_when_the_batch_worker_is_killed(
    own_kafka, tmp_path
):
    undisturbed = await batch_alerts(tmp_path / "calm", None, kill=False)
    assert {kind for kind, _ in undisturbed} == {"event", "link", "risk"}
    assert await batch_alerts(tmp_path / "killed", own_kafka.address, kill=True) == undisturbed
