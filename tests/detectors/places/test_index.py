import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from detectors.errors import InputError
from detectors.places import Locator
from detectors.places.affixes import split_tag
from detectors.places.build.draft import Draft
from detectors.places.build.index import write_index
from detectors.places.gazetteer import Gazetteer, Kind
from detectors.places.tables import DATA, Table, pack, read_columns
from detectors.places.vocabulary import Vocabulary


def test_a_built_index_is_read_back(tmp_path):
    province = Draft("Upper Quorvath Province", Kind.PROVINCE, "ZZ", 1, 10.5, -20.5, 90_000)
    town = Draft("Al Zorvakī", Kind.TOWN, "ZZ", 2, 10.25, -20.75, 800, province)
    province.province = province
    write_index(tmp_path / "places.zip", [province, town])
    locator = Locator(Gazetteer(tmp_path / "places.zip"), Vocabulary(DATA / "words.zip"))
    for spelling in "Zorvaki", "Zurvaqi":
        place = locator.locate(f"Raid in {spelling}, Upper Quorvath").place
        assert (place.name, place.lat, place.lon) == ("Al Zorvakī", 10.25, -20.75)
        assert place.province == "Upper Quorvath Province"


def test_an_area_stands_where_its_people_are():
    lone = Draft("Lone", Kind.TOWN, "ZZ", lat=5, population=1000)
    cluster = [Draft("Close", Kind.TOWN, "ZZ", lat=n / 10, population=900 - n) for n in range(3)]
    assert Draft("Area", Kind.PROVINCE, "ZZ", towns=[lone, *cluster]).hub() is cluster[0]


def test_a_newer_index_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "places.zip", "w") as archive:
        archive.comment = b"99"
    with pytest.raises(InputError, match="newer Tocsin"):
        read_columns(tmp_path / "places.zip")


def test_a_damaged_index_is_named(tmp_path):
    (tmp_path / "places.zip").write_bytes(b"cut short")
    with pytest.raises(InputError, match=r"places\.zip"):
        read_columns(tmp_path / "places.zip")


def test_a_table_gives_back_what_was_filed():
    filed = {f"name {n}": [n, 2**24 - 1 - n] for n in range(5000)}
    table = Table("t", pack("t", ((key, value) for key in filed for value in filed[key])))
    assert {key: table.get(key) for key in filed} == filed
    assert table.get("another") == []


@given(st.lists(st.sampled_from(["prayfor", "oslo", "Blast", "NYC", "_", "22", "İ"])).map("".join))
def test_a_hashtag_is_cut_without_loss(tag):
    assert "".join(split_tag(tag, lambda piece: piece == "oslo")) == tag
