"""Invented histories of attacks."""

import numpy as np
import polars as pl

from detectors.event_table import SCHEMA


def table(rows):
    return pl.DataFrame([{"id": str(n), **row} for n, row in enumerate(rows)], schema=SCHEMA)


def attack(group, year, month, day=15, **more):
    return {"group": group, "year": year, "month": month, "day": day, "country": "Vesland", **more}


def campaigns(first=2000, last=2011):
    """Steady attacks every month, Spring each spring, Faded until 2008, and Gone only in 2000."""
    random = np.random.default_rng(0)
    rows = [attack("Gone", 2000, 2)] if first <= 2000 else []
    for year in range(first, last + 1):
        for month in range(1, 13):
            groups = ["Steady", "Unknown", *(["Spring"] if month in (4, 5) else [])]
            groups += ["Faded"] if year <= 2008 and month % 2 else []
            groups += [f"Cell {n}" for n in range(4) if random.random() < 0.06 * (n + 1)]
            for group in groups:
                details = {
                    "city": f"Town {random.integers(5)}",
                    "target_type": f"Target {random.integers(3)}",
                    "weapon_type": f"Weapon {random.integers(2)}",
                }
                day = 28 if group == "Steady" else int(random.integers(1, 28))
                rows.append(attack(group, year, month, day, **details))
    return rows


def swelling_ties(first=2000, last=2011):
    """A network that swells in each year's last quarter, and the attacks that come with it."""
    ties = [
        {"period": f"{year}Q{quarter}", "source": f"m{one}", "target": f"m{other}"}
        for year in range(first, last + 1)
        for quarter in range(1, 5)
        for one in range(8 if quarter == 4 else 3)
        for other in range(max(one - 2, 0), one)
    ]
    return pl.DataFrame(ties), [attack("Ring", year, 11) for year in range(first, last + 1)]
