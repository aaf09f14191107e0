import pytest

from stream.sources import backoff, intake, watch
from tests.stream.sources.harness import Daemon


@pytest.fixture
def daemon(monkeypatch):
    """With every wait cut short."""
    for module, name in (
        (backoff, "NETWORK_STEP_SECONDS"),
        (backoff, "HTTP_FIRST_SECONDS"),
        (backoff, "RATE_LIMIT_FIRST_SECONDS"),
        (intake, "LINGER_SECONDS"),
        (intake, "RETRY_SECONDS"),
        (watch, "CHECK_SECONDS"),
    ):
        monkeypatch.setattr(module, name, 0.01)
    daemon = Daemon()
    yield daemon
    daemon.store.close()
