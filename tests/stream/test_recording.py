from datetime import timedelta

from hypothesis import given
from hypothesis import strategies as st

from benchmarks.invented import START
from detectors.events import Event
from detectors.records import Post
from stream import recording
from stream.recording import as_exercise, in_order, paced


def file_of(seconds, batch=4):
    posts = [Post(str(s), "invented", START + timedelta(seconds=s)) for s in seconds]
    return iter([posts[start : start + batch] for start in range(0, len(posts), batch)])


@given(st.lists(st.tuples(st.sets(st.integers(0, 999)), st.booleans()), max_size=3))
def test_files_merge_by_time_whichever_way_each_was_saved(files):
    merged = in_order(
        file_of(sorted(seconds, reverse=newest_first)) for seconds, newest_first in files
    )
    expected = sorted(second for seconds, _ in files for second in seconds)
    assert [int(post.id) for batch in merged for post in batch] == expected


def test_events_come_before_posts():
    first, _ = in_order([file_of([1]), iter([[Event("e")]])])
    assert first == [Event("e")]


def test_an_exercise_is_named_after_its_content():
    def names(seconds):
        return {post.exercise for batch in as_exercise(file_of(seconds)) for post in batch}

    assert len(names(range(9))) == 1
    assert names(range(9)) == names(range(9)) != names(range(1, 9))


async def test_pauses_follow_the_speed_and_a_lull_is_cut_short(monkeypatch):
    pauses = []

    async def sleep(seconds):
        pauses.append(round(seconds, 1))

    monkeypatch.setattr(recording.asyncio, "sleep", sleep)
    monkeypatch.setattr(recording.time, "monotonic", lambda: sum(pauses))
    sizes = [len(batch) async for batch in paced(file_of([0, 0, 20, 86_400]), speed=10)]
    assert (sizes, pauses) == ([2, 1, 1], [0, 2, recording.LONGEST_PAUSE_SECONDS])
