"""The tracker's saved state: compressed JSON with a format version."""

import zlib
from typing import Self

import msgspec

from detectors.errors import InputError
from detectors.incidents.ledger import Entry
from detectors.incidents.seen import Seen
from detectors.incidents.story import Story
from detectors.incidents.tags import Tags

VERSION = 1


class Header(msgspec.Struct):
    version: int = VERSION


class Snapshot(Header):
    exercise: bool = False
    swept: float = 0.0
    delivered: Seen = msgspec.field(default_factory=Seen)
    wordings: Seen = msgspec.field(default_factory=Seen)
    tags: Tags = msgspec.field(default_factory=Tags)
    stories: list[Story] = []
    leads: dict[str, int] = {}
    open: list[str] = []
    next_serial: int = 0
    ledger: dict[str, Entry] = {}

    def encode(self) -> bytes:
        # MessagePack cannot hold the 256-bit integers that sketch each wording.
        return zlib.compress(msgspec.json.encode(self), level=1)

    @classmethod
    def decode(cls, data: bytes) -> Self:
        try:
            text = zlib.decompress(data)
            version = msgspec.json.decode(text, type=Header).version
            if version > VERSION:
                raise InputError(
                    f"The saved incidents are from a newer Tocsin (format {version}); upgrade."
                )
            return msgspec.json.decode(text, type=cls)
        except (zlib.error, msgspec.DecodeError) as error:
            raise InputError(f"The saved incidents are damaged: {error}") from error
