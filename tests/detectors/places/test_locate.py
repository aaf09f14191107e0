"""Every text here is invented."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from detectors.distance import km_between
from detectors.places import Locator


def named(locator, text):
    return [text[mention.start : mention.end] for mention in locator.locate(text).mentions]


def scene(locator, text):
    place = locator.locate(text).place
    return place and f"{place.name}, {place.country}"


SPELLINGS = {
    "#LahoreBlast many hurt": "Lahore, PK",
    "#prayforlisbon": "Lisbon, PT",
    "#PRAYFORMANCHESTER": "Manchester, GB",
    "#PrayForNice": "Nice, FR",
    "watching the #perthsiege": "Perth, AU",
    "#oslomosqueattack": "Oslo, NO",
    "#zanzibarblast": "Zanzibar, TZ",
    "#NYCblast": "New York City, US",
    "#newyorkshooting": "New York City, US",
    "huge blast in karachi omg": "Karachi, PK",
    "BREAKING: MASS SHOOTING AT MALL IN SAN ANTONIO, POLICE SAY": "San Antonio, US",
    "Shooting in LA": "Los Angeles, US",
    "Explosion at Heathrow": "London Heathrow Airport, GB",
    "Gunfire at SFO": "San Francisco International Airport, US",
    "Shooting in Cook County": "Cook County, US",
    "Blast in the Afghan capital": "Kabul, AF",
    "Bomb hits Nigerian village": "Nigeria, NG",
    "Bomb in Sana'a": "Sanaa, YE",
    "Attack in St. Petersburg": "Saint Petersburg, RU",
    "Car bomb in Bakouba, Iraq": "Baqubah, IQ",
    "Blast in Kandehar, Afghanistan": "Kandahār, AF",
    "انفجار سيارة مفخخة ببغداد": "Baghdad, IQ",
    "هجوم بالموصل": "Mosul, IQ",
    "#انفجار_دمشق": "Damascus, SY",
    "İstanbul'da patlama": "Istanbul, TR",
    "Van'da saldırı": "Van, TR",
    "diyarbakirda patlama oldu": "Diyarbakır, TR",
    "Attentat près d'Alger": "Algiers, DZ",
    "Explosion à Londres": "London, GB",
    "Tiroteo en Nueva York": "New York City, US",
    "Взрыв в Москве": "Moscow, RU",
    "Теракт в Грозном": "Grozny, RU",
    "Вибух у Харкові": "Kharkiv, UA",
    "東京で爆発がありました": "Tokyo, JP",
    "काबुल में धमाका": "Kabul, AF",
}
CONTEXTS = {
    "Shots fired in Paris": "Paris, FR",
    "Shots fired in Paris, TX": "Paris, US",
    "Stabbing in London, ON": "London, CA",
    "Siege in Newcastle, NSW": "Newcastle, AU",
    "Shooting in Bend, OR": "Bend, US",
    "Shooting in Athens, Georgia": "Athens, US",
    "Blast in Tbilisi, Georgia": "Tbilisi, GE",
    "Bomb in Tripoli, Lebanon": "Tripoli, LB",
    "Bomb in Hyderabad. Sindh police are there.": "Hyderabad, PK",
    "Shots fired in Newtown, Conn.": "Newtown, US",
    "Truck attack in Nice": "Nice, FR",
    "Nice attack leaves many dead": "Nice, FR",
    "Stabbing in Reading": "Reading, GB",
}
SCENES = {
    "Pray for Paris, from London": "Paris, FR",
    "LONDON (Reuters) - A car bomb shook Mogadishu on Friday": "Mogadishu, SO",
    "BEIRUT - Homs mourns twelve dead": "Homs, SY",
    "Washington Post: Lagos market bombed": "Lagos, NG",
    "Man from Leeds killed in Tunis attack": "Tunis, TN",
    "Attack on the French embassy in Ouagadougou": "Ouagadougou, BF",
    "In Mali, French troops were ambushed": "Mali, ML",
    "Russia attacks Kharkiv": "Kharkiv, UA",
    "Islamic State of Iraq claims Jakarta blast": "Jakarta, ID",
    "Bomb in Tikrit, 160 km north of Baghdad": "Tikrīt, IQ",
    "Attack in Nigeria: a market was hit near Maiduguri": "Maiduguri, NG",
    "Girls were abducted from Damaturu town, Yobe state": "Damaturu, NG",
    "Gunfire at Victoria Gardens in Fresno": "Fresno, US",
    "Sending love from Toronto": None,
}


@pytest.mark.parametrize(("text", "expected"), (SPELLINGS | CONTEXTS | SCENES).items())
def test_where_it_happened(locator, text, expected):
    assert scene(locator, text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Nice weather today. Reading a book about the police and the ambassador",
        "Police say the Ambassador is safe",
        "French police hunt gunman",
        "Paris Hilton and Michael Jordan met Dr. Lincoln",
        "The New York Times has the story",
        "SHOTS FIRED IN OR NEAR THE MALL",
        "R.I.P. to all. He had an AK-47",
        "I had turkey for dinner, come and join us",
        "@london see https://example.org/Paris/Berlin",
        "",
    ],
)
def test_what_is_no_place(locator, text):
    assert named(locator, text) == []


def test_offsets_are_those_of_the_text_as_given(locator):
    text = "😱 ß İzmir'de &amp; #PrayForNewYork, #Blast_in_Quetta"
    assert named(locator, text) == ["İzmir", "NewYork", "Quetta"]


@pytest.mark.parametrize(
    ("text", "precision"),
    [
        ("Blast in Kenya", "country"),
        ("Blast in Kano state", "province"),
        ("Blast in Orange County, Florida", "district"),
        ("Blast in Kano", "city"),
        ("Blast at Gatwick", "site"),
    ],
)
def test_precision(locator, text, precision):
    assert locator.locate(text).place.precision == precision


@pytest.mark.parametrize(
    ("text", "km", "north"),
    [
        ("Ambush 40 km north of Mosul", 40, True),
        ("Ambush 50 miles (80 km) south-west of the city of Mosul", 80, False),
        ("Embuscade à 30km au nord de Mossoul", 30, True),
    ],
)
def test_a_distance_moves_the_scene(locator, text, km, north):
    location = locator.locate(text)
    town, place = location.mentions[0].place, location.place
    assert town.name == "Mosul"
    assert km_between(town.lat, town.lon, place.lat, place.lon) == pytest.approx(km, abs=1)
    assert (place.lat > town.lat, place.precision, place.geonameid) == (north, "district", None)


def test_scene_scores_follow_the_wording(locator):
    texts = "Bomb in Dublin", "Dublin school bombed", "Dublin!", "Dublin police", "I'm from Dublin"
    scores = [locator.locate(text).mentions[0].scene for text in texts]
    assert scores == sorted(set(scores), reverse=True)


def test_namesakes_are_offered_only_while_in_doubt(locator):
    (doubtful,) = locator.locate("Bomb in Tripoli").mentions
    assert doubtful.place.country == "LY"
    assert doubtful.namesakes[0].country == "LB"
    assert locator.locate("Bomb in Tripoli, Libya").mentions[0].namesakes == ()


def test_an_address_overrules_a_far_namesake(locator):
    place = locator.locate("A raid in Bama village, Lagos state, Nigeria").place
    assert place.province == "Lagos"


@pytest.mark.parametrize(
    ("text", "unplaced"),
    [
        ("Gunmen raided Zorvaki village in Borno state", "Zorvaki, Borno State, Nigeria"),
        ("Explosion in Quorvath tonight", "Quorvath"),
        ("Explosion in Quorvath's house", None),
        ("Gunman fires at Quorvath", None),
        ("Blast in Zorvaki neighborhood, Kabul", None),
    ],
)
def test_a_scene_that_the_index_lacks(locator, text, unplaced):
    assert locator.locate(text).unplaced == unplaced


def test_a_very_long_text(locator):
    assert len(named(locator, "Paris, Texas, " * 3000 + "#_#" * 3000 + "a" * 100_000)) == 6000


PIECES = ["in ", "Paris", "Springfield", ", ", "TX", "#", "_", "U.S.", "'", "da", " ", "ببغداد"]
PIECES += ["東京", "20 km north of ", "Zorvaki", " village", "French", "\u0301", "ß", "@", "://"]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=30).map("".join)


@given(texts)
def test_any_text_gives_ordered_mentions_within_it(locator, text):
    location = locator.locate(text)
    edges = [edge for mention in location.mentions for edge in (mention.start, mention.end)]
    assert [0, *edges, len(text)] == sorted([0, *edges, len(text)])
    assert all(m.start < m.end and len(m.namesakes) <= 3 for m in location.mentions)
    assert location.mentions or location.place is None
    assert locator.locate(text) == location


@given(st.lists(texts, max_size=5))
def test_a_text_is_located_the_same_in_any_batch(locator, batch):
    assert locator.locate_all(batch) == [locator.locate(text) for text in batch]


def test_a_large_batch_keeps_its_order(locator):
    towns = ["Kabul", "Lagos", "Oslo"] * 1500
    located = locator.locate_all([f"A loud explosion in {town}" for town in towns])
    assert [location.place.name for location in located] == towns


def test_a_text_is_located_the_same_whatever_came_before(locator):
    text = "Goodbye Fresno, and thanks for the peaches #fresno"
    used = Locator.load()
    used.locate("Fresno")
    used.locate(" ".join(f"zq{n}" for n in range(20_000)))  # More than it remembers of names.
    assert used.locate(text) == locator.locate(text)
