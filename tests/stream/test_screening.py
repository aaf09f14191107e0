from benchmarks.invented import START, attack
from detectors.records import Post
from detectors.screen import Screener
from stream.connection import connect, for_items, mirror
from stream.messages import Span
from stream.pipeline import stages
from stream.settings import load_settings
from stream.stages import screening
from stream.store import Store
from stream.topics import DEAD_LETTERS, DETECTIONS, POSTS
from stream.transport.base import Batch, Delivery


async def screened(batch):
    settings, store, findings = load_settings(), Store(":memory:"), []
    async with connect(settings, store) as publish, stages(settings, store, publish) as handlers:
        await mirror(publish.transport, store, DEAD_LETTERS)
        await publish.transport.follow(DETECTIONS, for_items(findings.extend))
        await handlers[POSTS](Delivery([batch]))
    return findings, list(store.dead_letters())


async def test_a_post_that_breaks_a_detector_costs_only_itself(monkeypatch):
    working = Screener.screen

    def brittle(self, posts):
        if any(post.id == "bad" for post in posts):
            raise ZeroDivisionError
        return working(self, posts)

    monkeypatch.setattr(Screener, "screen", brittle)
    (findings,), (letter,) = await screened(Batch([Post("bad", "x", START), *attack("Lahore")]))
    assert len(findings.detections) == 10
    assert b'"id":"bad"' in letter.original and "ZeroDivisionError" in letter.reason


async def test_large_findings_are_split_into_spans_that_join_up(monkeypatch):
    monkeypatch.setattr(screening, "MAX_FINDINGS_BYTES", 2000)
    parts, _ = await screened(Batch(attack("Lahore"), Span(0, 50, 60), range(50, 60)))
    assert len(parts) > 1
    assert [offset for part in parts for offset in part.offsets] == list(range(50, 60))
    assert all(part.offsets == list(range(part.span.start, part.span.end)) for part in parts)
