"""The demo's cast: invented groups, and the real cities where their invented attacks are set."""

from typing import NamedTuple


class City(NamedTuple):
    name: str
    country: str
    lat: float
    lon: float


class Tactic(NamedTuple):
    attack_type: str
    weapon_type: str
    deed: str
    usual_dead: float


# Each region's cities are listed so that neighbours in the list are near on the map.
REGIONS = {
    "Western Europe": [
        City("Lisbon", "Portugal", 38.72, -9.14),
        City("Porto", "Portugal", 41.15, -8.61),
        City("Madrid", "Spain", 40.42, -3.70),
        City("Valencia", "Spain", 39.47, -0.38),
        City("Toulouse", "France", 43.60, 1.44),
        City("Lyon", "France", 45.76, 4.84),
        City("Turin", "Italy", 45.07, 7.69),
        City("Milan", "Italy", 45.46, 9.19),
        City("Munich", "Germany", 48.14, 11.58),
        City("Hamburg", "Germany", 53.55, 9.99),
    ],
    "South America": [
        City("Cali", "Colombia", 3.45, -76.53),
        City("Bogota", "Colombia", 4.71, -74.07),
        City("Quito", "Ecuador", -0.18, -78.47),
        City("Guayaquil", "Ecuador", -2.17, -79.92),
        City("Lima", "Peru", -12.05, -77.04),
        City("Arequipa", "Peru", -16.41, -71.54),
        City("La Paz", "Bolivia", -16.50, -68.15),
        City("Antofagasta", "Chile", -23.65, -70.40),
        City("Santiago", "Chile", -33.45, -70.67),
    ],
    "Sub-Saharan Africa": [
        City("Kampala", "Uganda", 0.35, 32.58),
        City("Kisumu", "Kenya", -0.09, 34.77),
        City("Nairobi", "Kenya", -1.29, 36.82),
        City("Mombasa", "Kenya", -4.04, 39.67),
        City("Dar es Salaam", "Tanzania", -6.79, 39.21),
        City("Dodoma", "Tanzania", -6.16, 35.75),
        City("Lilongwe", "Malawi", -13.96, 33.77),
        City("Lusaka", "Zambia", -15.39, 28.32),
    ],
    "Southeast Asia": [
        City("Chiang Mai", "Thailand", 18.79, 98.98),
        City("Bangkok", "Thailand", 13.76, 100.50),
        City("Ipoh", "Malaysia", 4.60, 101.09),
        City("Kuala Lumpur", "Malaysia", 3.14, 101.69),
        City("Jakarta", "Indonesia", -6.21, 106.85),
        City("Surabaya", "Indonesia", -7.26, 112.75),
        City("Davao", "Philippines", 7.07, 125.61),
        City("Manila", "Philippines", 14.60, 120.98),
    ],
    "Middle East & North Africa": [
        City("Casablanca", "Morocco", 33.57, -7.59),
        City("Fez", "Morocco", 34.02, -5.01),
        City("Oran", "Algeria", 35.70, -0.63),
        City("Algiers", "Algeria", 36.75, 3.06),
        City("Tunis", "Tunisia", 36.81, 10.18),
        City("Alexandria", "Egypt", 31.20, 29.92),
        City("Izmir", "Turkey", 38.42, 27.14),
        City("Ankara", "Turkey", 39.93, 32.86),
    ],
}

# A group's name is one of each, such as "Fictional Amber Front".
COLOURS = ("Amber", "Cobalt", "Lilac", "Ochre", "Teal", "Umber")
BANDS = ("Front", "League", "Column", "Circle", "Brigade")

# Attack, weapon and target types are spelled as in the Global Terrorism Database.
TACTICS = (
    Tactic("Bombing/Explosion", "Explosives", "set off a bomb", 1.8),
    Tactic("Armed Assault", "Firearms", "opened fire", 2.4),
    Tactic("Assassination", "Firearms", "shot an official", 1.0),
    Tactic("Hostage Taking (Kidnapping)", "Firearms", "abducted several people", 0.3),
    Tactic("Facility/Infrastructure Attack", "Incendiary", "set fire to a building", 0.1),
)
TARGETS = (
    "Private Citizens & Property",
    "Police",
    "Military",
    "Government (General)",
    "Business",
    "Transportation",
    "Utilities",
    "Educational Institution",
    "Journalists & Media",
)
