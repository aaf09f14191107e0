import pytest

from stream.readers import files as file_reading
from tests.stream.readers.samples import Files


@pytest.fixture
def files(tmp_path):
    return Files(tmp_path)


@pytest.fixture(params=[64, None], ids=["small chunks", "one chunk"])
def any_chunks(request, monkeypatch):
    """Makes records straddle the chunks in which a file is read."""
    if request.param:
        monkeypatch.setattr(file_reading, "CHUNK_BYTES", request.param)
