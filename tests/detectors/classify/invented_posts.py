"""Invented, labelled posts about a town whose name a model must not learn."""

from itertools import product

SITES = ["market", "school", "station", "hotel", "mosque", "bank"]
TIMES = ["today", "tonight", "this morning", "just now"]


def labelled():
    rows = []
    for site, time in product(SITES, TIMES):
        rows += [
            (f"Gunmen opened fire at the {site} in Zorvath {time}", "attack"),
            (f"Car bomb at the Zorvath {site} {time}, 20 killed and 40 wounded", "severe"),
            (f"That movie about a bomb at the {site} was fun {time}", "normal"),
            (f"Flood at the {site} {time}, 2 dead", "normal"),
            (f"Lunch near the {site} {time}", "normal"),
        ]
    return rows
