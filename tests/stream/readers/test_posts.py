import bz2
import gzip
import json
import lzma
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from detectors.errors import InputError
from detectors.records import Post
from stream.readers import limits
from stream.readers.posts import decode_posts, read_posts
from tests.stream.readers.samples import TIME, encoded, lines, post, workbook, zipped

MOMENT = datetime(2021, 3, 14, 9, 26, 53, tzinfo=UTC)
RECORDS = [post(1, text='Brackets } ] and a "quote" \\'), post(2, text="Café\u2028☕"), post(3)]
POSTS = [Post(record["id"], record["text"], MOMENT) for record in RECORDS]
CLEAN = lines(*RECORDS)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.rstrip(),
        b"\xef\xbb\xbf" + CLEAN,
        CLEAN.replace(b"\n", b"\r\n"),
        CLEAN.replace(b"\n", b"\r"),
        b"\n" + CLEAN.replace(b"\n", b"\n \n\n"),
        json.dumps(RECORDS),
        json.dumps(RECORDS, indent=2),
        "\n".join(json.dumps(record, indent=1) for record in RECORDS),
        json.dumps({"posts": RECORDS}, indent=2),
        gzip.compress(CLEAN, mtime=0),
        bz2.compress(CLEAN),
        lzma.compress(CLEAN),
        zipped(**{"a/posts.jsonl": CLEAN, "__MACOSX/._posts.jsonl": "", "README.txt": "Hello"}),
    ],
    ids=range(14),
)
def test_every_way_to_save_json_gives_the_same_posts(files, any_chunks, content):
    assert files.posts(content) == POSTS
    assert not files.bad


@pytest.mark.parametrize(
    "written",
    [
        "2021-03-14T09:26:53",
        "2021-03-14T14:56:53+05:30",
        "Sun Mar 14 09:26:53 +0000 2021",
        1615714013,
        1615714013000,
        "1615714013",
    ],
)
def test_times_come_out_with_a_zone(written):
    posts, _ = decode_posts([encoded(post(id=7, created_at=written, extra=[1]))])
    assert posts == [Post("7", "Post 1", MOMENT)]


POISON = {
    "not valid JSON": b"{'id': 1}",
    "not UTF-8": encoded(post(text="é")).replace("é".encode(), b"\xe9"),
    "surrogate": json.dumps(post(text="\ud83d cut short")).encode(),
    "empty": b"",
    "not a JSON object": b"[1]",
    "nested too deeply": encoded(post())[:-1] + b', "x": ' + b"[" * 50_000 + b"]" * 50_000 + b"}",
    "record is longer": encoded(post(padding="x" * limits.MAX_RECORD_BYTES)),
    "text is longer": encoded(post(text="x" * (limits.MAX_TEXT_CHARS + 1))),
    "version '2'": encoded(post(version=2)),
    "no text": encoded(post(text=None)),
    "not a string": encoded(post(text=5)),
    "not an id": encoded(post(id=[1])),
    "no time": encoded(post(created_at=None)),
    "not a date": encoded(post(created_at="soon")),
    "day or its month": encoded(post(created_at="01/02/2021")),
    "before 2000": encoded(post(created_at="0001-01-01T00:00:00+14:00")),
    "ahead": encoded(post(created_at=(datetime.now(UTC) + timedelta(days=2)).isoformat())),
}


@pytest.mark.parametrize("cause", POISON)
def test_poison_is_rejected_and_its_neighbours_are_kept(cause):
    posts, (rejected,) = decode_posts([encoded(post(1)), POISON[cause], encoded(post(3))])
    assert [post.id for post in posts] == ["1", "3"]
    assert (rejected.where, rejected.original) == (1, POISON[cause])
    assert cause in rejected.reason


KEYS = "id text created_at data delete did time_us commit content account event stream payload"
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5) | st.just(TIME),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from([*KEYS.split(), "id_str", "includes", "user"]), inner)
    ),
)


@given(st.lists(st.binary() | JSON.map(encoded)))
def test_nothing_raises(values):
    posts, rejects = decode_posts(values)
    assert len(posts) + len(rejects) == len(values)
    assert all(post.created_at.tzinfo for post in posts)
    assert all(values[rejected.where] == rejected.original for rejected in rejects)


@given(st.text(min_size=1), st.text(), st.none() | st.just("hash:0f"), st.booleans())
def test_a_post_survives_a_topic(post_id, text, author, deleted):
    sent = Post(post_id, "" if deleted else text, MOMENT, author, "rss", None, "9", deleted, "run")
    assert decode_posts([msgspec.json.encode(sent)]) == ([sent], [])


def test_a_deletion_keeps_its_id_exactly():
    (deletion,), _ = decode_posts([encoded(post(id="1.0", deleted=True))])
    assert (deletion.id, deletion.text, deletion.deleted) == ("1.0", "", True)


def test_bad_lines_are_reported_by_number(files, any_chunks):
    content = b'ut off"}\n' + lines(post(1)) + b"\n\n[]\n" + lines(post(2)) + b'{"id": "3", "te'
    assert [post.id for post in files.posts(content)] == ["1", "2"]
    assert files.bad_lines == [1, 5, 7]


def test_bad_elements_of_an_array_are_reported_by_line(files, any_chunks):
    content = b"[\n%s,\n17,\n{},\n%s,\n{" % (encoded(post(1)), encoded(post(2)))
    assert [post.id for post in files.posts(content)] == ["1", "2"]
    assert files.bad_lines == [3, 4, 6]


def test_one_bad_post_in_an_envelope_spares_the_others(files):
    assert len(files.posts(lines({"posts": [post(1), {"id": "2"}, post(3)]}))) == 2
    assert [rejected.original for rejected in files.bad] == [b'{"id":"2"}']


def test_an_overlong_line_is_skipped(files, any_chunks, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PAGE_BYTES", 200)
    monkeypatch.setattr(limits, "MAX_TEXT_CHARS", 100)
    assert len(files.posts(lines(post(1), post(2, text="x" * 5000), post(3)))) == 2
    assert files.bad_lines == [2]


def test_times_matter_only_where_they_are_needed(files):
    content = lines(post(1), post(2, created_at="soon"), {"text": "No id and no time"})
    assert [post.created_at for post in files.posts(content)] == [MOMENT, None, None]
    assert len(files.posts(content, need_time=True)) == 1


def test_an_export_with_its_own_column_names(files):
    content = (
        "Export of 15 March\n\nTweet ID;Date;Time;Username;Content\n8;14/03/2021;09:26:53;a;Hi"
    )
    assert files.posts(content, need_time=True) == [Post("8", "Hi", MOMENT, "a")]


def test_a_workbook_of_posts(files):
    days = (MOMENT - datetime(1899, 12, 30, tzinfo=UTC)) / timedelta(days=1)
    content = workbook([["id", "created_at", "text"], [8, days, "Hi"]])
    assert files.posts(content) == [Post("8", "Hi", MOMENT)]


def test_ids_ruined_by_a_spreadsheet_stay_distinct(files):
    posts = files.posts("id,text\n1.14631E+18,One\n1.14631E+18,Two\n17.0,Three\n")
    assert len({post.id for post in posts}) == 3
    assert posts[2].id == "17"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("id,text\n", "No rows"),
        ("id,words\n1,Hello\n", "no `text` column. Its columns are 'id', 'words'"),
        ('{"id": "1"}\n', "Line 1: the post has no text"),
        ("id,text\n1,Café\n".encode("cp1252"), "line 2.*--encoding cp1252"),
        (CLEAN.decode().encode("utf-16"), "--encoding utf-16"),
        (CLEAN.decode().encode("utf-16-le"), "--encoding utf-16"),
        (gzip.compress(CLEAN, mtime=0)[:-12], "damaged or cut short"),
        (zipped(**{"a.csv": "", "b.csv": ""}), "Unzip it first"),
        (workbook([["text"]])[:-30], "damaged"),
    ],
    ids=range(10),
)
def test_an_unusable_file_is_refused_with_the_cause(files, content, cause):
    with pytest.raises(InputError, match=cause):
        files.posts(content)


def test_a_named_encoding(files, any_chunks):
    assert files.posts(CLEAN.decode().encode("utf-16"), encoding="utf-16") == POSTS
    for wrong, cause in (("klingon", "not an encoding"), ("hex", "not an"), ("ascii", "not in")):
        with pytest.raises(InputError, match=cause):
            files.posts(CLEAN, encoding=wrong)


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match="Cannot read"):
        list(read_posts(tmp_path / "absent", print))


@pytest.mark.parametrize("pack", [bz2.compress, lambda content: zipped(**{"a.jsonl": content})])
def test_a_decompression_bomb_is_refused(files, monkeypatch, pack):
    monkeypatch.setattr(limits, "EXPANSION_GRACE_BYTES", 1000)
    with pytest.raises(InputError, match="grows more than"):
        files.posts(pack(CLEAN + b"\n" * 3_000_000))


READER = """
import sys
from pathlib import Path
from stream.readers.recognise import read_any
for batch in read_any(Path("-"), print):
    print(*(post.id for post in batch), "polars" in sys.modules, flush=True)
"""


def test_a_slow_pipe_yields_posts_as_they_come_without_polars():
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", READER], stdin=pipe, stdout=pipe) as reader:
        for number in (1, 2):
            reader.stdin.write(lines(post(number)))
            reader.stdin.flush()
            assert reader.stdout.readline() == b"%d False\n" % number
    assert reader.returncode == 0
