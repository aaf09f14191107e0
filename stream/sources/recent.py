"""A memory of the latest keys, to drop what a service sends twice."""

from collections import OrderedDict
from collections.abc import Hashable


class Recent:
    def __init__(self, size: int = 50_000) -> None:
        self._size = size
        self._owners: OrderedDict[Hashable, object] = OrderedDict()

    def claim(self, key: Hashable, owner: object) -> bool:
        """Whether `owner` was the first to bring this key."""
        first = self._owners.setdefault(key, owner)
        if len(self._owners) > self._size:
            self._owners.popitem(last=False)
        return first is owner

    def is_new(self, key: Hashable) -> bool:
        return self.claim(key, object())
