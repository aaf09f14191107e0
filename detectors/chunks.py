"""Cut a batch of texts into chunks that are quick to work on together."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate


def chunks(texts: Sequence[str], characters: int) -> Iterator[tuple[int, Sequence[str]]]:
    """Give runs of texts that just reach so many characters, each after the index of its first.

    Counting characters, and not texts, bounds the working memory when the texts are long.
    """
    offsets = list(accumulate(map(len, texts), initial=0))
    start = 0
    while start < len(texts):
        stop = bisect_left(offsets, offsets[start] + characters, start + 1)
        yield start, texts[start:stop]
        start = stop
