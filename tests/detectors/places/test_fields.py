import pytest


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        (("Tripoli", None, "Lebanon"), ("Tripoli", "LB", "city")),
        (("PARIS", "Texas", "United States"), ("Paris", "US", "city")),
        (("Paris", "TX", None), ("Paris", "US", "city")),
        (("Paris", None, None), ("Paris", "FR", "city")),
        (("Near Mosul", "Nineveh", "Iraq"), ("Mosul", "IQ", "city")),
        (("Bakouba", "Diyala", "Iraq"), ("Baqubah", "IQ", "city")),
        (("Sarajevo", None, "Yugoslavia"), ("Sarajevo", "BA", "city")),
        (("Zorvaki", "Helmand", "Afghanistan"), ("Helmand", "AF", "province")),
        (("Unknown", None, "Northern Ireland"), ("Northern Ireland", "GB", "province")),
        (("Unknown", "Unknown", "Peru"), ("Peru", "PE", "country")),
        (("Paris", None, "Ruritania"), None),
        ((None, None, None), None),
    ],
)
def test_find(locator, fields, expected):
    place = locator.find(*fields)
    assert (place and (place.name, place.country, place.precision)) == expected


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("fr", "FR"),
        ("NGA", "NG"),
        ("Niger", "NE"),
        ("Georgia", "GE"),
        ("Ivory Coast", "CI"),
        ("Myanmar (Burma)", "MM"),
        ("DR Congo (Zaire)", "CD"),
        ("Republic of the Congo", "CG"),
        ("West Germany (FRG)", "DE"),
        ("West Bank and Gaza Strip", "PS"),
        ("China, Republic of (Taiwan)", "TW"),
        ("Chechnya", "RU"),
        ("International", None),
        ("", None),
    ],
)
def test_country_code(locator, name, code):
    assert locator.country_code(name) == code


def test_country_at(locator):
    points = (48.9, 2.4), (-33.9, 151.2), (31.0, 64.0), (-40, -120)
    assert [locator.country_at(*point) for point in points] == ["FR", "AU", "AF", None]
