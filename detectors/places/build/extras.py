"""What GeoNames' towns and areas leave out: everyday names, regions and airports."""

import csv
from collections import Counter
from typing import Any

from detectors.distance import km_between
from detectors.places.build.draft import Draft, called
from detectors.places.build.inputs import LANGUAGES, geonames, listed, package_file
from detectors.places.gazetteer import Filed, Kind

_PROVINCE_LISTS = {
    "usual": Filed.USUAL,
    "provinces": Filed.OWN,
    "abbreviations": Filed.ALIAS,
    "demonyms": Filed.DEMONYM,
}


def add_usual_names(
    lists: dict[str, Any], by_iso_code: dict[str, Draft], countries: dict[str, Draft]
) -> None:
    for code, area in by_iso_code.items():
        if code[:2] in ("US", "CA", "AU") and area.kind is Kind.PROVINCE and code != "US-DC":
            area.add_names([code[3:]], Filed.CODE)
    for section, filed in _PROVINCE_LISTS.items():
        for code, names in lists[section].items():
            by_iso_code[code].add_names(names.split(", "), filed)
    for label, names in lists["towns"].items():
        town = called(label[3:], countries[label[:2]].towns)
        if town is None:
            raise ValueError(f"names.toml lists {label}, which GeoNames does not have")
        for name in names.split(", "):
            town.add_names([name], Filed.CODE if len(name) == 2 else Filed.USUAL)


def continents() -> list[Draft]:
    drafts = []
    for c in geonames("continents").values():
        point = float(c["lat"]), float(c["lng"])
        continent = Draft(c["name"], Kind.WORLD_REGION, "", c["geonameId"], *point)
        names = [n["name"] for n in c["alternateNames"] if n.get("lang") in LANGUAGES]
        continent.add_names(names)
        drafts.append(continent)
    return drafts


def regions(by_iso_code: dict[str, Draft]) -> list[Draft]:
    drafts = []
    for section, rows in listed("regions").items():
        for names, within, lat, lon, population in rows:
            name, *others = names.split(", ")
            region = Draft(name, Kind[section.upper()], within[:2], 0, lat, lon, population)
            region.province = by_iso_code[within] if "-" in within else None
            region.add_names(others, Filed.OWN)
            drafts.append(region)
    return drafts


def airports(lists: dict[str, Any], countries: dict[str, Draft]) -> list[Draft]:
    codes = {*lists["codes"].split(), *lists["names"]}
    with package_file("airportsdata", "airports.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["iata"] in codes]
    in_city = Counter(row["city"] for row in rows)
    drafts = []
    for row in rows:
        lat, lon = float(row["lat"]), float(row["lon"])
        airport = Draft(row["name"], Kind.SITE, row["country"], 0, lat, lon)
        towns = countries[airport.country].towns
        nearest = min(towns, key=lambda town: km_between(town.lat, town.lon, lat, lon))
        airport.province, airport.district = nearest.province, nearest.district
        if row["iata"] in lists["codes"].split():
            airport.add_names([row["iata"]], Filed.CODE)
        if row["name"].startswith(row["city"]) and in_city[row["city"]] == 1:
            airport.add_names([f"{row['city']} Airport"], Filed.OWN)
        airport.add_names(lists["names"].get(row["iata"], "").split(", "), Filed.OWN)
        drafts.append(airport)
    return drafts
