"""A place while the index is being built."""

from dataclasses import dataclass, field

from detectors.distance import km_between
from detectors.places.gazetteer import Filed, Kind, fame_of

_HUB_KM = 45
_HUB_CANDIDATES = 25


@dataclass(eq=False)
class Draft:
    name: str
    kind: Kind
    country: str
    geonameid: int = 0
    lat: float = 0
    lon: float = 0
    population: int = 0
    province: "Draft | None" = None
    district: "Draft | None" = None
    borrowed_from: Kind | None = None  # An area with no known town takes its parent's point.
    iso_codes: tuple[str, ...] = ()
    names: list[tuple[str, Filed]] = field(default_factory=list)
    towns: list["Draft"] = field(default_factory=list)

    @property
    def fame(self) -> float:
        return fame_of(self.kind, self.population)

    def add_names(self, names: list[str], filed: Filed = Filed.ALIAS) -> None:
        self.names += [(name, filed) for name in names if name]

    def move_to(self, other: "Draft") -> None:
        self.lat, self.lon = other.lat, other.lon

    def hub(self) -> "Draft":
        """The town with the most people in and around it, which stands for the area."""
        towns = sorted(self.towns, key=lambda town: -town.population)[:200]

        def people_around(centre: Draft) -> float:
            near = (t for t in towns if km_between(t.lat, t.lon, centre.lat, centre.lon) < _HUB_KM)
            return sum(town.population for town in near) + centre.population / 2

        return max(towns[:_HUB_CANDIDATES], key=people_around)


def called(name: str, towns: list[Draft]) -> Draft | None:
    """The largest of the towns with that name."""
    matches = (t for t in towns if t.name == name or (name, Filed.ALIAS) in t.names)
    return max(matches, key=lambda town: town.population, default=None)
