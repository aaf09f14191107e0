"""Records that cannot be used, and files that hold nothing else."""

from collections.abc import Callable, Iterable, Iterator, Sized
from dataclasses import dataclass
from typing import TypeVar

from detectors.errors import InputError

Batch = TypeVar("Batch", bound=Sized)


@dataclass(frozen=True)
class Rejected:
    where: int  # The line in a file, from 1, or the index among the values given, from 0.
    reason: str
    original: bytes


OnBad = Callable[[Rejected], None]

# What reading one record may raise. msgspec's errors and UnicodeError are ValueErrors.
RECORD_ERRORS = (ValueError, RecursionError, OverflowError)


def shown(value: object) -> str:
    """Quote a value in a message, briefly."""
    text = str(value)
    return repr(text if len(text) <= 40 else text[:40] + "...")


def explain(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "the JSON is nested too deeply"
    if isinstance(error, UnicodeError):
        return "it is not UTF-8 (for a file, name its encoding, as in --encoding cp1252)"
    return str(error)[:300]


def usable(
    name: str, wanted: str, read: Callable[[OnBad], Iterable[Batch]], on_bad: OnBad
) -> Iterator[Batch]:
    """Yield the batches that hold something. A file with only bad records is an error."""
    first_bad: list[Rejected] = []

    def note(rejected: Rejected) -> None:
        if not first_bad:
            first_bad.append(rejected)
        on_bad(rejected)

    found = False
    for batch in read(note):
        if len(batch):
            found = True
            yield batch
    if not found:
        cause = f"Line {first_bad[0].where}: {first_bad[0].reason}" if first_bad else "No rows"
        raise InputError(f"{name} holds no usable {wanted}. {cause}.")
