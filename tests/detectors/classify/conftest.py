import pytest

from detectors.classify import Classifier
from detectors.classify.lexicon import read_lexicon
from detectors.classify.matching import Matcher


@pytest.fixture(scope="session")
def matcher():
    return Matcher(read_lexicon())


@pytest.fixture(scope="session")
def classifier():
    return Classifier.load()
