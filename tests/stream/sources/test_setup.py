import subprocess
import sys

import aiohttp
import pytest

from detectors.errors import InputError
from stream.settings import Settings
from stream.sources.backoff import Backoff
from stream.sources.runner import check_sources
from stream.sources.specs import build_sources
from stream.sources.state import SavedState


@pytest.mark.parametrize(
    ("specs", "options", "cause"),
    [
        (["twitter"], {}, "Use bluesky, x"),
        (["https://feed.example/private"], {}, "Use bluesky, x"),
        (["rss"], {}, "needs an address"),
        (["rss:file:///private"], {}, "needs an address"),
        (["rss:https://feed.example:private"], {}, "needs an address"),
        (["bluesky:https://private.example"], {}, "wss://"),
        (["x"], {}, "TOCSIN_SOURCES__X__BEARER_TOKEN"),
        (["mastodon"], {}, "needs an address"),
        (["mastodon:one.example"], {}, "TOCSIN_SOURCES__MASTODON__TOKEN"),
        (["mastodon:http://one.example"], {"token": "private"}, "unencrypted"),
        (["mastodon:one.example", "mastodon:two.example"], {"token": "private"}, "tokens"),
    ],
)
def test_a_source_that_cannot_work_is_refused_before_start_up(specs, options, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        check_sources(Settings(sources={"enabled": specs, "mastodon": options}))
    assert "private" not in str(refusal.value)


def test_names_are_distinct_and_repeats_are_dropped(daemon):
    specs = ["bluesky", "Bluesky", "rss:https://a.example/1", "atom:https://a.example/2"]
    sources = build_sources(Settings(sources={"enabled": specs}), daemon.store)
    assert [source.name for source in sources] == ["bluesky", "rss:a.example", "rss:a.example#2"]


def test_back_off_follows_the_documented_schedule():
    def waits(error, count):
        backoff = Backoff()
        return [backoff.after(error) for _ in range(count)]

    def answer(status, **headers):
        return aiohttp.ClientResponseError(None, (), status=status, headers=headers)

    network = waits(TimeoutError(), 70)
    assert (network[:3], network[-1]) == ([0.25, 0.5, 0.75], 16)
    assert waits(answer(503), 8) == [5, 10, 20, 40, 80, 160, 320, 320]
    assert waits(answer(429), 3) == [60, 120, 240]
    assert waits(answer(503, **{"Retry-After": "90"}), 1) == [90]


def test_state_from_a_newer_version_is_refused(daemon):
    daemon.store.save("source:x:reads", b'{"version": 2, "value": {"new": "shape"}}')
    with pytest.raises(InputError, match="newer Tocsin"):
        SavedState(daemon.store, "x", "reads")


def test_tweepy_and_feedparser_wait_until_they_are_used():
    code = "import sys, stream.sources.runner; print({'tweepy', 'feedparser'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"set()"
