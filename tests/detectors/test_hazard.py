import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from detectors.errors import InputError
from detectors.events import Event
from detectors.hazard import Grader, grade_toll

GRADER = Grader()
tolls = st.none() | st.integers(0, 12) | st.integers(0, 400)
flags = st.none() | st.booleans()
events = st.builds(
    Event,
    id=st.just("1"),
    killed=tolls,
    wounded=tolls,
    attackers_killed=st.none() | st.integers(0, 5),
    attackers_wounded=st.none() | st.integers(0, 5),
    damage=st.none() | st.integers(1, 3),
    suicide=flags,
    success=flags,
    extended=flags,
    multiple=flags,
    country=st.sampled_from([None, "Peru"]),
    city=st.none() | st.just("Lima") | st.text(max_size=5),
    target_type=st.sampled_from([None, "Police", "Government (General)"]),
    weapon_type=st.sampled_from([None, "Chemical", "Firearms"]),
)


def graded(**fields):
    return GRADER.grade([Event("1", **fields)])[0]


@pytest.mark.parametrize(
    ("killed", "wounded", "grade"),
    [
        *[(0, 0, 5), (0, 1, 4), (2, 2, 4), (3, 0, 3), (0, 9, 3), (9, 2, 3), (10, 0, 2)],
        *[(49, 2, 2), (50, 0, 1), (0, 150, 1), (None, None, 4), (0, None, 4), (None, 30, 2)],
    ],
)
def test_the_scale_is_the_same_for_tolls_and_events(killed, wounded, grade):
    assert grade_toll(killed, wounded) == graded(killed=killed, wounded=wounded).grade == grade


@given(tolls, tolls)
def test_any_bare_toll_grades_as_an_incident_would(killed, wounded):
    assert graded(killed=killed, wounded=wounded).grade == grade_toll(killed, wounded)


@given(events, st.sampled_from(["killed", "wounded"]), st.integers(1, 60))
def test_more_victims_never_lower_a_grade(event, toll, more):
    so_far = max(getattr(event, toll) or 0, getattr(event, f"attackers_{toll}") or 0)
    before, after = GRADER.grade([event, replace(event, **{toll: so_far + more})])
    assert after.grade <= before.grade
    assert after.score >= before.score


@given(events, st.integers(0, 200), st.integers(0, 200))
def test_context_lifts_a_grade_by_one_step_at_most(event, killed, wounded):
    event = replace(event, killed=killed, wounded=wounded, attackers_killed=0, attackers_wounded=0)
    lift = grade_toll(killed, wounded) - GRADER.grade([event])[0].grade
    assert lift in ((0, 1, 2) if event.damage == 1 else (0, 1))


@given(st.lists(events, max_size=6))
def test_every_event_is_graded_whatever_comes_with_it(batch):
    together = GRADER.grade(batch)
    assert together == [GRADER.grade([event])[0] for event in batch]
    assert all(1 <= each.grade <= 5 and each.reasons for each in together)


@pytest.mark.parametrize(
    ("context", "reason"),
    [
        ({"suicide": True}, "suicide attack"),
        ({"country": "YEMEN", "city": "Sana'a"}, "in a capital"),
        ({"country": "Colombia", "city": "Bogota"}, "in a capital"),
        ({"damage": 2}, "major damage"),
        ({"target_type": "Government (Diplomatic)"}, "government or diplomatic target"),
    ],
)
def test_context_moves_the_grade_and_is_named(context, reason):
    found = graded(killed=9, wounded=0, **context)
    assert (found.grade, found.reasons) == (2, ["9 killed, 0 wounded", reason])


def test_a_capitals_namesake_is_no_capital():
    assert graded(country="Lebanon", city="Tripoli").reasons == ["toll unknown"]


def test_attackers_are_not_victims():
    found = graded(killed=60, attackers_killed=60, wounded=2, attackers_wounded=5)
    assert (found.grade, found.reasons) == (5, ["no victims killed or wounded"])


def test_without_victims_even_the_worst_context_is_only_grade_three():
    assert graded(killed=0, wounded=0, damage=1, suicide=True, weapon_type="Nuclear").grade == 3


def test_a_failed_attack_with_no_toll_is_minor():
    assert graded(success=False).grade == 5


def test_a_newer_model_is_refused():
    with pytest.raises(InputError, match="format 2"):
        Grader({"format": 2})


def test_grading_a_toll_does_not_load_polars():
    script = "import sys; from detectors.hazard import grade_toll; print('polars' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"
