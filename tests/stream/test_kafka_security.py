"""TLS and SASL against a real broker that demands them."""

import subprocess

import pytest

from deploy.local_kafka import LocalKafka, free_port, what_is_missing
from detectors.errors import InputError
from stream.connection import connect
from stream.settings import load_settings
from stream.store import Store
from tests.programs import need, skip_unless_in_ci


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    skip_unless_in_ci(what_is_missing())
    folder = tmp_path_factory.mktemp("guarded")
    words = "req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=test -keyout key.pem -out ca.pem"
    command = [need("openssl"), *words.split(), "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    keystore = folder / "keystore.pem"
    keystore.write_text((folder / "key.pem").read_text() + (folder / "ca.pem").read_text())
    address, kafka = f"127.0.0.1:{free_port()}", LocalKafka(folder)
    login = "org.apache.kafka.common.security.plain.PlainLoginModule"
    kafka.properties["listeners"] += f",GUARDED://{address}"
    kafka.properties["listener.security.protocol.map"] += ",GUARDED:SASL_SSL"
    kafka.properties |= {
        "ssl.keystore.type": "PEM",
        "ssl.keystore.location": str(keystore),
        "sasl.enabled.mechanisms": "PLAIN",
        "listener.name.guarded.plain.sasl.jaas.config": f'{login} required user_desk="right";',
    }
    with kafka:
        yield address, folder / "ca.pem"


async def salt_from(address, **kafka):
    settings = load_settings(
        broker=address, kafka={"sasl_mechanism": "PLAIN", "username": "desk", **kafka}
    )
    async with connect(settings, Store(":memory:")) as publish:
        return publish.salt


async def test_the_right_password_writes_and_reads(guarded):
    address, ca_file = guarded
    assert len(await salt_from(address, password="right", ca_file=ca_file)) == 16


async def test_a_wrong_password_is_refused_and_not_echoed(guarded):
    address, ca_file = guarded
    with pytest.raises(InputError, match="SASL") as refusal:
        await salt_from(address, password="hunter2", ca_file=ca_file)
    assert "hunter2" not in str(refusal.value)


async def test_a_password_goes_only_to_a_trusted_certificate(guarded):
    with pytest.raises(InputError, match="TLS"):
        await salt_from(guarded[0], password="right")
