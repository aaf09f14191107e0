"""One value that a source keeps across restarts."""

from typing import Any

import msgspec

from detectors.errors import InputError
from stream.store import Store

VERSION = 1


class _Stored(msgspec.Struct):
    version: int
    value: Any = None


class SavedState:
    def __init__(self, store: Store, *key: str) -> None:
        self._store, self._key = store, ":".join(("source", *key))
        saved = store.load(self._key)
        stored = msgspec.json.decode(saved, type=_Stored) if saved else _Stored(VERSION)
        if stored.version > VERSION:
            raise InputError(f"The state of {self._key} was saved by a newer Tocsin; upgrade.")
        self.value: str | None = stored.value

    def save(self, value: str | None) -> None:
        if value != self.value:
            self._store.save(self._key, msgspec.json.encode(_Stored(VERSION, value)))
            self.value = value
