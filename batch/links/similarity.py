"""How alike two groups' attacks are. It says nothing of whether the groups are allies."""

import numpy as np
from scipy.sparse import hstack

from batch.network import Floats, Ints, Network, shares

# Nearly every group uses bombs and guns, so where a group attacks says more than how.
EMPHASIS = {
    "country": 3,
    "city": 2,
    "province": 1,
    "region": 1,
    "target": 2,
    "target_subtype": 1,
    "attack_type": 1,
    "weapon_type": 1,
    "weapon_subtype": 1,
}
HALF_LIFE = 4
DOUBT = 5  # Attacks. Two groups with one attack each are alike by chance.


class Similarity:
    """The overlap of two groups' shares of each class (Bhattacharyya's), from 0 to 1."""

    def __init__(self, network: Network) -> None:
        recent = network.decayed(HALF_LIFE)
        classes = [
            shares(network.cross("group", kind, recent)) * emphasis
            for kind, emphasis in EMPHASIS.items()
        ]
        attacks = network.totals("group", np.ones_like(recent))
        trust = attacks / (attacks + DOUBT)
        self._profiles = (shares(hstack(classes, format="csr")) * trust[:, None]).tocsr().sqrt()

    def scores(self, groups: Ints) -> Floats:
        return np.asarray((self._profiles[groups] @ self._profiles.T).toarray())
