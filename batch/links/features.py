"""What the learned ranker knows of a group, a candidate and the pair. Counts are in logarithms."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from batch.links.ground import Ground, country_of
from batch.links.logistic import Column
from batch.links.proximity import Proximity
from batch.network import Floats, Ints, Network, shares

HALF_LIVES = (2, 0.5, 8)  # Years. The first is used wherever only one is needed.


def activity(network: Network, kind: str) -> list[Column]:
    """For each node of a class: its decayed counts, and in how many years it came up."""
    counts = [_log(network.totals(kind, network.decayed(half))) for half in HALF_LIVES]
    return [*counts, _log(network.totals(kind, _once_a_year(network, kind)), 0.1)]


class Features:
    """The features of every pair of a group and a node of one class."""

    def __init__(self, network: Network, kind: str) -> None:
        self._kind = kind
        recent = network.decayed(HALF_LIVES[0])
        self._own = [network.cross("group", kind, network.decayed(half)) for half in HALF_LIVES]
        self._own.append(network.cross("group", kind, _once_a_year(network, "group", kind)))
        self._own.append(shares(self._own[0]))
        self.linked = self._own[0].sign()
        self._attacks = network.totals("group", recent)
        self._of_group = [*activity(network, "group"), _log(self.linked.sum(axis=1), 1)]
        self._of_other = [
            *activity(network, kind),
            _log(self.linked.sum(axis=0), 1),
            _log(self._own[0].sum(axis=0)),  # Leaves out the attacks that nobody is named for.
        ]
        self._usual = shares(csr_array(network.totals(kind, recent)[None, :])).toarray()
        self._paths = [
            (shares(network.cross("group", via, recent)), shares(network.cross(via, kind, recent)))
            for via in ("region", "country")
            if via != kind
        ]
        self._proximities = [Proximity(network, kind, measure) for measure in ("ra", "jc")]
        if kind != "target":
            ground = Ground(network)
            self._centres = ground.centres("group"), ground.centres(kind)
            self._of_group.append(_log(ground.reach(), 0.005))
        if kind == "city":
            self._add_countries(network, recent)

    def _add_countries(self, network: Network, recent: Floats) -> None:
        self._country = country_of(network)
        there = network.cross("group", "country", recent)
        self._in_country = [there, shares(there), shares(there.T).T.tocsr()]
        self._of_group.append(_log(there.sign().sum(axis=1), 1))
        self._of_other.append(_log(np.r_[network.totals("country", recent), 0])[self._country])

    def of_any(self, groups: Ints) -> list[Column]:
        """Columns that broadcast to groups by candidates. The first is a rule of thumb."""
        paths = [(out[groups] @ back).toarray() for out, back in self._paths]
        # A group picks something new about as its neighbours do, and more often if it is busy.
        liking = 0.05 * self._usual + 0.2 * paths[0] + 0.75 * paths[-1]
        columns = [
            _log(liking * np.sqrt(self._attacks[groups, None]), 1e-6),
            *(_log(path, 1e-5) for path in paths),
            *(_log(proximity.scores(groups), 1e-4) for proximity in self._proximities),
            *(column[groups, None] for column in self._of_group),
            *(column[None, :] for column in self._of_other),
        ]
        if self._kind != "target":
            ours, theirs = self._centres
            columns.append(_log(np.abs(2 - 2 * ours[groups] @ theirs.T), 5e-5))  # Distance squared.
        if self._kind == "city":
            for counts in self._in_country:
                padded = np.pad(counts[groups].toarray(), ((0, 0), (0, 1)))  # For country -1.
                columns.append(_log(padded, 0.003).take(self._country, axis=1))
        return columns

    def of_linked(self, groups: Ints) -> tuple[tuple[Ints, Ints], list[Column]]:
        """Where these groups already have a link, and its own record. The first is a rule."""
        rows, others = self.linked[groups].nonzero()
        if not len(rows):  # SciPy answers an empty look-up with a sparse array.
            return (rows, others), [np.zeros(0)] * (len(self._own) + 1)
        own = [record[groups[rows], others] for record in self._own]
        rule = (own[0] + own[2]) / 2  # The odds of a repeat are about the link's decayed count.
        return (rows, others), [_log(column) for column in (rule, *own)]


def _log(values: Column, floor: float = 0.01) -> Column:
    return np.asarray(np.log(np.add(values, floor, dtype=np.float32)))


def _once_a_year(network: Network, *kinds: str) -> Floats:
    """A decaying weight for each year's first event with these nodes; zero for the others."""
    years = np.floor(network.age)
    keys = pl.DataFrame({"year": years, **{kind: network.codes[kind] for kind in kinds}})
    first = keys.select(pl.struct(pl.all()).is_first_distinct()).to_series().to_numpy()
    return np.asarray(first * 0.8**years)
