"""A bounded memory of what has been seen."""

GENERATION = 10_000


class Seen:
    """Holds at least the last GENERATION keys, and at most twice as many."""

    def __init__(self, generations: list[list[int]] | None = None) -> None:
        older, newer = generations or ([], [])
        self._older, self._newer = dict.fromkeys(older), dict.fromkeys(newer)

    def is_new(self, key: int) -> bool:
        """Whether the key is new. From now on it is not."""
        if key in self._newer or key in self._older:
            return False
        if len(self._newer) >= GENERATION:
            self._older, self._newer = self._newer, {}
        self._newer[key] = None
        return True

    def generations(self) -> list[list[int]]:
        return [list(self._older), list(self._newer)]
