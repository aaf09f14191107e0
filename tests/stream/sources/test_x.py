import json
import logging
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta

import pytest
from aiohttp import web

from detectors.errors import InputError
from stream.sources.settings import XSettings
from stream.sources.source import PausedError
from stream.sources.x import budget, stream
from stream.sources.x.rules import build_rules
from tests.stream.sources.harness import drop, serving, stay_open, until
from tests.stream.sources.payloads import tweet

RULES = "/2/tweets/search/stream/rules"


class Api:
    """Each connection gets one script: an HTTP status, or messages and then a dropped line."""

    def __init__(self, *scripts, pages=()):
        self.scripts, self.pages = list(scripts), list(pages)
        self.rules, self.streams, self.searches = [], [], []
        self.requests = 0
        self.rule_errors = []

    @asynccontextmanager
    async def serving(self, **options):
        routes = {
            ("GET", RULES): self._list_rules,
            ("POST", RULES): self._change_rules,
            ("GET", "/2/tweets/search/stream"): self._stream,
            ("GET", "/2/tweets/search/recent"): self._search,
        }

        async def handle(request):
            self.requests += 1
            if request.headers["Authorization"] != "Bearer very-secret":
                return web.json_response({"title": "Unauthorized"}, status=401)
            return await routes[request.method, request.path](request)

        async with serving(web.route("*", "/{path:.*}", handle)) as url:
            yield {"api_url": url, "bearer_token": "very-secret", "concepts": ["bomb"]} | options

    async def _list_rules(self, request):
        return web.json_response({"data": self.rules} if self.rules else {"meta": {}})

    async def _change_rules(self, request):
        change = await request.json()
        gone = change.get("delete", {}).get("ids", [])
        added = [rule | {"id": str(hash(rule["value"]))} for rule in change.get("add", [])]
        self.rules = [rule for rule in self.rules if rule["id"] not in gone] + added
        return web.json_response({"meta": {}, "errors": self.rule_errors})

    async def _stream(self, request):
        self.streams.append(dict(request.query))
        script = self.scripts.pop(0)
        if isinstance(script, int):
            return web.Response(status=script, text="<html>Not JSON</html>")
        response = web.StreamResponse()
        await response.prepare(request)
        for message in script:
            await response.write(json.dumps(message).encode() + b"\r\n")
        if not self.scripts:
            await stay_open(response, b"\r\n")
        drop(request)
        return response

    async def _search(self, request):
        self.searches.append(dict(request.query))
        page = self.pages.pop(0) if self.pages else {"meta": {"result_count": 0}}
        return web.Response(status=page) if isinstance(page, int) else web.json_response(page)


def message(number, **fields):
    return {"data": tweet(number, **fields), "matching_rules": [{"id": "1", "tag": "tocsin"}]}


@pytest.fixture(autouse=True)
def _search_at_once(monkeypatch):
    monkeypatch.setattr(stream, "SEARCH_DELAY_SECONDS", 0)


async def test_a_dropped_stream_is_reconnected_and_its_gap_filled(daemon, caplog):
    caplog.set_level(logging.DEBUG)
    long = message(1, text="Cut…", note_tweet={"text": "All of it"})
    goodbye = {"errors": [{"title": "operational-disconnect"}]}
    pages = [
        {"data": [tweet(4), tweet(3)], "meta": {"next_token": "more"}},
        503,
        {"data": [tweet(2), long["data"]], "meta": {}},
    ]
    api = Api([long, "not an object", goodbye], 503, 429, [message(5)], pages=pages)
    theirs = {"id": "1", "value": "cats", "tag": "theirs"}
    api.rules = [theirs, {"id": "2", "value": "stale", "tag": "tocsin"}]
    async with api.serving() as options, daemon.running("x", x=options):
        await until(lambda: len(daemon.got) >= 5)

    assert sorted(daemon.texts) == ["All of it", "Post 2", "Post 3", "Post 4", "Post 5"]
    assert {post.source for post in daemon.got} == {"x"}
    kept, ours = api.rules
    assert (kept, ours["tag"]) == (theirs, "tocsin")
    assert "note_tweet" in api.streams[0]["tweet.fields"]
    assert api.streams[0]["expansions"] == "referenced_tweets.id"
    assert [search.get("next_token") for search in api.searches] == [None, "more", "more"]
    search = api.searches[0]
    assert search["query"] == ours["value"]
    start, end = (datetime.fromisoformat(search[key]) for key in ("start_time", "end_time"))
    assert start < daemon.got[0].created_at < end
    assert "very-secret" not in caplog.text


async def test_a_refused_search_does_not_end_the_stream(daemon):
    api = Api([message(1)], [message(2)], pages=[403])
    async with api.serving() as options, daemon.running("x", x=options):
        await until(lambda: api.searches and len(daemon.got) == 2)
        heard = daemon.health["x"].last_heard
        await until(lambda: daemon.health["x"].last_heard > heard + timedelta(seconds=0.1))
    assert (len(api.streams), len(api.searches), daemon.raised) == (2, 1, [])


@pytest.mark.parametrize(("token", "requests"), [("wrong", 1), ("very-secret", 3)])
async def test_bad_credentials_stop_it(daemon, token, requests):
    api = Api(403)
    async with api.serving(bearer_token=token) as options, daemon.running("x", x=options):
        await until(lambda: daemon.raised)
    assert "check the bearer token" in daemon.raised[0].reason
    assert api.requests == requests


async def test_a_refused_rule_stops_it(daemon):
    api = Api()
    api.rule_errors = [{"title": "UnprocessableEntity", "details": ["Unknown operator"]}]
    async with api.serving(also="no:such") as options, daemon.running("x", x=options):
        await until(lambda: daemon.raised)
    assert "Unknown operator" in daemon.raised[0].reason
    assert not api.streams


async def test_the_cap_on_paid_reads_survives_a_restart(daemon):
    expanded = message(2) | {"includes": {"tweets": [tweet(9)]}}
    api = Api([message(1), expanded, message(3)])
    async with api.serving(max_reads_per_day=3) as options:
        async with daemon.running("x", x=options):
            await until(lambda: daemon.raised)
        assert daemon.texts == ["Post 1", "Post 2"]
        assert "cap of 3 paid reads" in daemon.raised[0].reason
        requests = api.requests
        async with daemon.running("x", x=options):
            await until(lambda: daemon.health["x"].problem)
    assert (api.requests, daemon.states) == (requests, ["silent"])


def test_a_crash_never_refunds_reads_and_midnight_does(daemon, monkeypatch):
    now = datetime(2030, 1, 1, 23, tzinfo=UTC)
    monkeypatch.setattr(budget, "_now", lambda: now)
    crashed = budget.Budget(daemon.store, 100)
    for _ in range(100):
        crashed.spend(message(1))
        assert budget.Budget(daemon.store, 100).left <= crashed.left
    restarted = budget.Budget(daemon.store, 100)
    with pytest.raises(PausedError) as pause:
        restarted.check()
    now += timedelta(seconds=pause.value.seconds)
    assert (now.hour, restarted.left) == (0, 100)


def test_rules_come_from_the_lexicon_and_fit_a_search(tmp_path):
    own = tmp_path / "own.toml"
    own.write_text('[attack]\nmine = "zap*, ray gun"')
    (rule,) = build_rules(XSettings(concepts=["mine"], also="Borno OR Yobe"), own)
    assert rule.startswith('("ray gun" OR zap OR ')
    assert " OR zaps" in rule
    assert rule.endswith(") (Borno OR Yobe)")
    rules = build_rules(XSettings(languages=["en", "ar", "ru"], also="-is:retweet"), None)
    assert all(len(rule) <= 512 and rule.endswith(") -is:retweet") for rule in rules)
    assert "*" not in "".join(rules)
    with pytest.raises(InputError, match="no 'xx'"):
        build_rules(XSettings(languages=["xx"]), None)
