import csv
import io

import pytest
from lxml import etree

from detectors.events import Event, GradedEvent
from stream.messages import DeadLetter, Result, Review
from stream.services import SourceHealth
from stream.sinks.cap import ATOM, CAP
from tests.stream.sinks.invented import LIMA, NOON, incident, notice, post, update
from tests.stream.sinks.test_formats import SCHEMA
from tests.stream.web.serving import json_at, serving, status_of, text_at

STORY = [
    incident(1),
    incident(2, place=LIMA),
    update(3, of=1, killed=4),
    notice("risk"),
    incident(5, exercise=True),
]


def ids(alerts):
    return [alert["id"] for alert in alerts]


async def test_the_log_is_paged_through_a_filter():
    many = [incident(n, **({"place": LIMA} if n % 100 else {})) for n in range(1, 1001)]
    found, page = [], {"after": 0, "more": True}
    async with serving(*many) as (client, _):
        while page["more"]:
            page = await json_at(client, f"/api/alerts?country=FR&limit=3&after={page['after']}")
            assert len(page["alerts"]) <= 3
            found += ids(page["alerts"])
    assert found == [f"a{n}" for n in range(100, 1001, 100)]


@pytest.mark.parametrize(
    ("path", "key", "expected"),
    [
        ("incidents", "incidents", ["a3", "a2"]),
        ("incidents?exercise=include&limit=2", "incidents", ["a5", "a3"]),
        ("incidents?country=PE&country=US", "incidents", ["a2"]),
        ("incidents?since=2026-03-01T12:03Z", "incidents", ["a3"]),
        ("incidents/i1", "timeline", ["a1", "a3"]),
        ("current", "alerts", ["n1", "a3", "a2"]),
        ("alerts?kind=risk", "alerts", ["n1"]),
        ("alerts.geojson?near=45,5,100", "features", ["i1"]),
    ],
)
async def test_lists(path, key, expected):
    async with serving(*STORY) as (client, _):
        assert ids((await json_at(client, f"/api/{path}"))[key]) == expected


@pytest.mark.parametrize(
    "query", ["limit=0", "limit=x", "after=-1", f"after={'9' * 30}", "since=soon", "severety=minor"]
)
async def test_a_bad_parameter_is_named(query):
    async with serving() as (client, _), client.get(f"/api/alerts?{query}") as response:
        assert response.status == 400
        assert query.partition("=")[0] in (await response.json())["error"]


async def test_a_review_is_published_with_the_latest_alert():
    merged = update(9, of=2, status="merged", merged_into="i1")
    async with serving(*STORY, merged) as (client, services):

        async def review(id, verdict):
            path = f"/api/incidents/{id}/review"
            return await status_of(client, path, "POST", json={"verdict": verdict})

        assert await review("i1", "maybe") == 400
        assert await review("nowhere", "confirmed") == 404
        assert await review("i2", "confirmed") == 409
        assert await review("i1", "dismissed") == 202
        services.publish.review.assert_awaited_once_with(Review(STORY[2], "dismissed"))
        services.publish.review.side_effect = OSError
        assert await review("i1", "confirmed") == 503


async def test_reviewed_evidence_exports_as_labels():
    def reviewed(number, verdict, text, **fields):
        cited = [post(f"p{number}", text), post("link-only", None)]
        return incident(number, verification=verdict, changes=["review"], evidence=cited, **fields)

    alerts = [
        reviewed(1, "confirmed", "grave", killed=30),
        reviewed(2, "confirmed", "slight", severity="minor"),
        reviewed(3, "dismissed", "=fireworks"),
        reviewed(4, "confirmed", "rehearsed", exercise=True),
        update(5, of=1, killed=30, verification="confirmed", evidence=[post("p5", "unseen")]),
        incident(6),
    ]
    async with serving(*alerts) as (client, _):
        rows = csv.DictReader(io.StringIO(await text_at(client, "/api/labels.csv")))
    labels = {row["text"]: row["label"] for row in rows}
    assert labels == {"grave": "severe", "slight": "attack", "'=fireworks": "normal"}


async def test_the_cap_feed_holds_and_links_valid_messages():
    async with serving(*STORY) as (client, _):
        feed = etree.fromstring((await text_at(client, "/api/cap.atom")).encode())
        links = [link.get("href") for link in feed.iter(f"{{{ATOM}}}link")]
        linked = [etree.fromstring((await text_at(client, f"/api/{x}")).encode()) for x in links]
        assert await status_of(client, "/api/cap/99.xml") == 404
    for messages in (linked, list(feed.iter(f"{{{CAP}}}alert"))):
        assert [m.findtext(f"{{{CAP}}}msgType") for m in messages] == ["Alert", "Update", "Alert"]
        for message in messages:
            SCHEMA.assertValid(message)


async def test_a_result_says_whether_it_rests_on_an_exercise():
    result = Result(name="rank", revision="1", computed_at=NOON, tables={"ranks": [{"score": 1}]})
    async with serving() as (client, services):
        assert await status_of(client, "/api/results/rank") == 404
        services.store.put_results([result])
        for exercise in (None, "demo"):
            services.store.put_events([GradedEvent(Event("e1", exercise=exercise), 5, 0, [])])
            found = await json_at(client, "/api/results/rank")
            assert (found["tables"], found["exercise"]) == (result.tables, bool(exercise))


async def test_status_shows_trouble_but_no_secret():
    letter = DeadLetter(id="d", topic="posts", origin="1", reason="why", time=NOON, original=b"x")
    subscriptions = [{"name": "desk", "notify": "slack://HIDDEN"}]
    async with serving(subscriptions=subscriptions) as (client, services):
        services.sources["rss"] = SourceHealth("rss", silent=True)
        services.store.add_dead_letters([letter])
        status = await json_at(client, "/api/status")
    assert status["sources"][0]["silent"]
    assert status["dead_letters"]["count"] == 1
    assert status["subscriptions"] == [{"name": "desk", "pending": 0, "problem": None}]
    assert "HIDDEN" not in str(status)
