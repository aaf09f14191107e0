"""A bounded memory of what has been seen."""

import msgspec

GENERATION = 8000


class Seen(msgspec.Struct, array_like=True):
    """Holds at least the last GENERATION keys, and at most twice as many."""

    older: set[int] = set()
    newer: set[int] = set()

    def is_new(self, key: int) -> bool:
        """Whether the key is new. From now on it is not."""
        if key in self.newer or key in self.older:
            return False
        if len(self.newer) >= GENERATION:
            self.older, self.newer = self.newer, set()
        self.newer.add(key)
        return True
