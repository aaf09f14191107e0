from contextlib import closing
from pathlib import Path

import pytest

from batch.worker import process
from stream.services import Services
from stream.settings import Settings
from stream.store import Store


class Recorder:
    """A publisher that writes straight to the store, and can be made to fail."""

    def __init__(self, store):
        self.store, self.sent, self.refused = store, [], None

    async def alerts(self, alerts):
        if self.refused == "alerts":
            raise ConnectionError("the broker is away")
        self.sent += alerts
        self.store.add_alerts(alerts)

    async def results(self, results):
        if self.refused == results[0].name:
            raise ConnectionError("the broker is away")
        self.store.put_results(results)


@pytest.fixture
def services(tmp_path):
    settings = Settings.model_construct(data_dir=tmp_path)
    with closing(Store(settings.store_path)) as store:
        yield Services(settings, store, Recorder(store))


@pytest.fixture
def analyses(monkeypatch):
    """Choose what the child runs: real analyses by name, or steps of stand_ins.py by keyword."""
    real = dict(process.ANALYSES)
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[3]))

    def choose(*names, **stand_ins):
        for name in list(process.ANALYSES):
            monkeypatch.delitem(process.ANALYSES, name)
        for name in names:
            monkeypatch.setitem(process.ANALYSES, name, real[name])
        for name, step in stand_ins.items():
            monkeypatch.setitem(process.ANALYSES, name, f"tests.batch.worker.stand_ins:{step}")

    return choose
