"""The payloads are invented, in each platform's shape."""

import json
from datetime import UTC, datetime

import pytest

from detectors.records import Post
from stream.readers.markup import text_of
from stream.readers.posts import decode_posts
from tests.stream.readers.samples import TIME, encoded, lines, post
from tests.stream.sources.payloads import jetstream, status

MOMENT = datetime(2021, 3, 14, 9, 26, 53, tzinfo=UTC)
X_ID = str((int(MOMENT.timestamp()) * 1000 - 1288834974657) << 22)


@pytest.fixture
def read(files):
    """Reads a payload from a file. On a topic, it must give the same post or else one reject."""

    def read(payload):
        posts = files.posts(lines(payload, post()), need_time=True)[:-1]
        assert not files.bad
        decoded, rejects = decode_posts([encoded(payload)])
        assert (decoded, len(rejects)) == ((posts, 0) if len(posts) == 1 else ([], 1))
        return posts

    return read


def test_a_v1_retweet_has_the_whole_text_of_its_original(read):
    original = {
        "id_str": "5",
        "text": "Smoke…",
        "extended_tweet": {"full_text": "Smoke &amp; fire"},
    }
    payload = {
        "id": 6,  # Rounded by some JavaScript tool.
        "id_str": "7",
        "created_at": "Sun Mar 14 09:26:53 +0000 2021",
        "text": "RT @someone: Smo…",
        "source": "<a>An app</a>",
        "user": {"id": 3, "id_str": "3"},
        "retweeted_status": original,
    }
    link = "https://x.com/i/web/status/7"
    assert read(payload) == [Post("7", "RT @someone: Smoke & fire", MOMENT, "3", "x", link, "5")]


@pytest.mark.parametrize(
    "payload",
    [
        {"delete": {"status": {"id_str": X_ID}, "timestamp_ms": "1615714013000"}},
        {"delete": {"status": {"id": int(X_ID)}}},
        {"data": {"delete": {"tweet": {"id": X_ID}, "event_at": TIME}}},
    ],
)
def test_deletions_on_x(read, payload):
    assert read(payload) == [Post(X_ID, "", MOMENT, source="x", deleted=True)]


def test_a_v2_page_with_a_long_post_a_retweet_and_an_edit(read):
    long = {"id": "1", "created_at": TIME, "text": "Cut…", "note_tweet": {"text": "All of it"}}
    retweet = post(2, text="RT @a: C…", referenced_tweets=[{"type": "retweeted", "id": "1"}])
    edit = post(4, edit_history_tweet_ids=["3", "4"])
    quote = post(5, referenced_tweets=[{"type": "quoted", "id": "1"}])
    posts = read({"data": [long, retweet, edit, quote], "includes": {"tweets": [long]}})
    assert [(post.id, post.text, post.repost_of) for post in posts] == [
        ("1", "All of it", None),
        ("2", "RT @a: All of it", "1"),
        ("3", "Post 4", None),
        ("5", "Post 5", None),
    ]


def test_a_flattened_v2_post_is_not_mistaken_for_a_plain_one(read):
    (found,) = read({"id": X_ID, "text": "Hi", "author_id": "9", "source": "An app"})
    assert (found.source, found.author, found.created_at) == ("x", "9", MOMENT)


def test_a_plain_post_with_an_author_id_is_not_mistaken_for_x(read):
    (found,) = read(post(author_id="9", source="desk"))
    assert (found.source, found.author) == ("desk", "9")


@pytest.mark.parametrize(
    "payload",
    [
        {"limit": {"track": 5}},
        {"meta": {"result_count": 0}},
        {"did": "did:plc:a", "time_us": 1, "kind": "identity", "identity": {}},
        jetstream(1, collection="app.bsky.feed.like"),
        {"stream": ["user"], "event": "filters_changed"},
    ],
)
def test_other_messages_are_neither_posts_nor_errors(read, payload):
    assert read(payload) == []


def test_a_jetstream_post_and_its_deletion_share_an_id(read):
    card = {"external": {"title": "Blast in Exampleton"}}
    (made,) = read(jetstream(1, record={"text": "Look", "embed": card, "createdAt": "1970"}))
    (gone,) = read(jetstream(1, operation="delete", record=None))
    assert (made.text, made.author) == ("Look\nBlast in Exampleton", "did:plc:invented")
    assert made.url == "https://bsky.app/profile/did:plc:invented/post/key1"
    assert (gone.id, gone.deleted, gone.created_at) == (made.id, True, made.created_at)


def test_a_mastodon_status_bare_framed_boosted_and_deleted(read):
    number = 1615714013000 << 16
    bare = status(number, spoiler_text="Warning", content="<p>One &amp; <b>two</b></p><p>3</p>")
    (found,) = read(bare)
    assert (found.text, found.source) == ("Warning\nOne & two\n3", "mastodon")
    assert read({"stream": ["public"], "event": "update", "payload": json.dumps(bare)}) == [found]
    (boost,) = read(status(2, content="", reblog=bare))
    assert (boost.text, boost.repost_of) == (found.text, found.id)
    (gone,) = read({"stream": ["public"], "event": "delete", "payload": str(number)})
    assert (gone.id, gone.deleted, gone.created_at) == (found.id, True, MOMENT)


def test_markup_leaves_comparisons_alone():
    assert text_of("1 < 2<br/>&lt;b&gt;") == "1 < 2\n<b>"
