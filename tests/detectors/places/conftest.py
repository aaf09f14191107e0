import pytest

from detectors.places import Locator


@pytest.fixture(scope="package")
def locator():
    return Locator.load()
