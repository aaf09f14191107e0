from hypothesis import given
from hypothesis import strategies as st

from detectors.chunks import chunks


@given(st.lists(st.text(max_size=8)), st.integers(1, 20))
def test_chunks_hold_every_text_once_and_stop_at_the_size(texts, size):
    cut = list(chunks(texts, size))
    assert [pair for start, chunk in cut for pair in enumerate(chunk, start)] == [*enumerate(texts)]
    assert all(chunk and len("".join(chunk[:-1])) < size for _, chunk in cut)
