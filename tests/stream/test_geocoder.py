import asyncio
from contextlib import closing

import pytest
from structlog.testing import capture_logs

from detectors.errors import InputError
from detectors.events import Event
from detectors.places import Locator
from detectors.records import Detection, Post, Reading
from stream import geocoding_service
from stream.geocoder import Geocoder
from stream.settings import GeocoderSettings
from stream.store import Store
from tests.stream.mock_nominatim import mock_nominatim

RAID = "Gunmen killed my neighbour in Zorvaki village, Borno state"


@pytest.fixture(scope="module")
def locator():
    return Locator.load()


@pytest.fixture
def store():
    with closing(Store(":memory:")) as store:
        yield store


@pytest.fixture
async def service():
    async with mock_nominatim() as service:
        yield service


@pytest.fixture
def online(locator, store, service):
    def make(**changes):
        usual = {"options": service.options, "seconds_between_requests": 0, "wait_seconds": 30}
        return Geocoder(locator, GeocoderSettings(service="nominatim", **usual | changes), store)

    return make


def village(name="Zorvaki"):
    return Event("1", city=name, province="Borno", country="Nigeria", summary="Private words")


def detection(locator, text, label="attack"):
    return Detection(Post("1", text), Reading(label, 0.9, (0, 1, 0)), locator.locate(text))


async def precision(geocoder, event):
    (place,) = await geocoder.place_events([event])
    return place.precision


async def until(condition):
    while not condition():
        await asyncio.sleep(0.01)


async def test_offline(locator, store):
    events = [
        Event("1", city="Somewhere", country="West Germany (FRG)", lat=50.0, lon=8.0),
        Event("2", lat=-1.3, lon=36.8),
        Event("3", city="Tripoli", country="Lebanon"),
        village(),
        Event("5"),
    ]
    report = detection(locator, RAID)
    async with Geocoder(locator, GeocoderSettings(), store) as geocoder:
        own, bare, town, province, nowhere = await geocoder.place_events(events)
        await geocoder.place_detections([report])
    assert (own.name, own.country, own.lat, own.lon) == ("Somewhere", "DE", 50.0, 8.0)
    assert (bare.country, town.country, province.precision) == ("KE", "LB", "province")
    assert nowhere is None
    assert report.location.place.precision == "province"


async def test_only_names_that_the_index_lacks_are_sent(locator, online, service):
    reports = [detection(locator, RAID), detection(locator, "Blast in Kano")]
    reports.append(detection(locator, "Lunch in Quorvath", "normal"))
    async with online() as geocoder:
        await geocoder.place_detections(reports)
        events = [village(), village(), village("Maiduguri"), village("Unknown")]
        places = await geocoder.place_events([*events, village("A long story. " * 9)])
    assert service.queries == ["Zorvaki, Borno State, Nigeria", "Zorvaki, Borno, Nigeria"]
    for place in reports[0].location.place, *places[:2]:
        assert (place.name, place.country, place.lat, place.lon) == ("Zorvaki", "NG", 11.9, 13.3)


async def test_answers_outlive_a_restart(online, service):
    for _ in range(2):
        async with online() as geocoder:
            assert await precision(geocoder, village()) == "city"
            assert await precision(geocoder, village("Xqwyzzle")) == "province"
    assert len(service.queries) == 2


async def test_not_found_expires(online, service, monkeypatch):
    async with online() as geocoder:
        await precision(geocoder, village("Xqwyzzle"))
        service.points["Xqwyzzle"] = 11.9, 13.3
        monkeypatch.setattr(geocoding_service, "NOT_FOUND_HOLDS_SECONDS", -1)
        assert await precision(geocoder, village("Xqwyzzle")) == "city"


async def test_an_answer_in_another_country_is_ignored(online):
    async with online() as geocoder:
        assert await precision(geocoder, village("Quorvath")) == "province"


@pytest.mark.parametrize("status", [403, 429, 500])
async def test_an_error_is_not_remembered_and_the_service_gets_a_rest(online, service, status):
    service.status = status
    with capture_logs() as logs:
        async with online() as geocoder:
            assert await precision(geocoder, village()) == "province"
            assert await precision(geocoder, village()) == "province"
    assert len(service.queries) == len(logs) == 1
    assert "127.0.0.1" not in str(logs)
    service.status = 200
    async with online() as geocoder:
        assert await precision(geocoder, village()) == "city"


async def test_a_late_answer_serves_the_next_record(online, service):
    service.answering.clear()
    async with online(wait_seconds=0.05) as geocoder:
        assert await precision(geocoder, village()) == "province"
        service.answering.set()
        while await precision(geocoder, village()) != "city":
            await asyncio.sleep(0.01)
    assert len(service.queries) == 1


async def test_the_rate_limit_holds_requests_back_but_not_the_stream(online, service):
    async with online(seconds_between_requests=3600) as geocoder:
        assert await precision(geocoder, village()) == "city"
        assert await precision(geocoder, village("Xqwyzzle")) == "province"
        await asyncio.sleep(0.05)
    assert len(service.queries) == 1


async def test_reports_go_before_events(locator, online, service):
    async with online(wait_seconds=0) as geocoder:
        await geocoder.place_events([village("Xqwyzzle")])
        await geocoder.place_detections([detection(locator, RAID)])
        await until(lambda: len(service.queries) == 2)
    assert service.queries[0].startswith("Zorvaki")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"service": "atlas"}, "geopy has no 'atlas'"),
        ({"service": "nominatim", "options": {"colour": "hush"}}, "colour"),
    ],
)
async def test_bad_settings_are_named(locator, store, settings, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        await Geocoder(locator, GeocoderSettings(**settings), store).__aenter__()
    assert "hush" not in str(refusal.value)
