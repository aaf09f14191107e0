"""A fitted model, and its file: NumPy arrays beside a JSON header."""

import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from detectors.classify.features import Feature
from detectors.errors import InputError

SHIPPED = Path(__file__).with_name("model.npz")
FORMAT = 1


class Header(msgspec.Struct):
    features: list[Feature]
    bias: float
    slope: float  # With `offset`, Platt's sigmoid from the SVM's margin to a probability.
    offset: float
    threshold: float  # The least probability that is labelled an attack.
    span_minutes: float  # With `ratio`, the factors of the paper's weight formula.
    ratio: float
    format: int = FORMAT


class _Version(msgspec.Struct):
    format: int


@dataclass
class Model:
    header: Header
    weights: NDArray[np.float32]  # The SVM's, one for each feature.
    neighbours: NDArray[np.float16]  # KNN's points: sketches, from which no text can be read back.
    neighbour_is_attack: NDArray[np.bool_]
    paper_svm: NDArray[np.float32]  # Each label's probability, by the three keyword counts.
    paper_knn: NDArray[np.float32]

    def __post_init__(self) -> None:
        if self.weights.shape != (len(self.header.features),):
            raise ValueError("its weights do not match its features")

    def save(self, path: Path) -> None:
        arrays = vars(self) | {"header": np.frombuffer(msgspec.json.encode(self.header), np.uint8)}
        # Written beside its place and then moved, so that a reader never meets half a model.
        partial = path.with_name(f"{path.name}.partial")
        with partial.open("wb") as file:
            np.savez_compressed(file, allow_pickle=False, **arrays)
        partial.replace(path)

    @classmethod
    def load(cls, path: Path | None = None) -> Self:
        path = path or SHIPPED
        try:
            with path.open("rb") as file:
                arrays = dict(np.lib.npyio.NpzFile(file, allow_pickle=False))
            header = arrays.pop("header").tobytes()
            if (found := msgspec.json.decode(header, type=_Version).format) != FORMAT:
                raise InputError(
                    f"The model {path} has format {found}, and this Tocsin reads format {FORMAT}. "
                    "Upgrade Tocsin, or train the model again."
                )
            return cls(msgspec.json.decode(header, type=Header), **arrays)
        except OSError as error:
            raise InputError(f"Cannot read the model {path}: {error.strerror}") from error
        except (zipfile.BadZipFile, zlib.error, KeyError, TypeError, ValueError) as error:
            raise InputError(f"{path} is not a model from `tocsin train`: {error}") from error
