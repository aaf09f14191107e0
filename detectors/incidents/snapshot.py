"""The tracker's saved state: compressed JSON with a format version."""

import zlib

import msgspec

from detectors.errors import InputError
from detectors.incidents.ledger import Entry
from detectors.incidents.story import Story

VERSION = 1


class Header(msgspec.Struct):
    version: int


class Snapshot(Header):
    exercise: bool
    next_serial: int
    swept: float
    seen: list[list[int]]
    stories: list[Story]
    leads: dict[str, int]
    ledger: dict[str, Entry]


def encode(snapshot: Snapshot) -> bytes:
    return zlib.compress(msgspec.json.encode(snapshot), level=1)


def decode(data: bytes) -> Snapshot:
    try:
        text = zlib.decompress(data)
        version = msgspec.json.decode(text, type=Header).version
        if version > VERSION:
            raise InputError(
                f"The saved incidents were written by a newer Tocsin (format {version}); upgrade."
            )
        return msgspec.json.decode(text, type=Snapshot)
    except (zlib.error, msgspec.DecodeError) as error:
        raise InputError(f"The saved incidents are damaged: {error}") from error
