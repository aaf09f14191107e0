"""The paper's figures: confusion matrix, scatter of weights, pie chart and map."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from numpy.typing import NDArray

from detectors.classify.methods import LABELS
from detectors.classify.training.measuring import confusion
from detectors.records import Label, Place, Reading

_COLOURS = ("tab:blue", "goldenrod", "tab:red")  # The paper's, for normal, attack and severe.


def draw(
    folder: Path,
    truth: Sequence[Label],
    readings: Mapping[str, Sequence[Reading]],
    places: Mapping[int, Place],
    topojson: bytes,
) -> None:
    """Write four pictures, with a panel for each method. `topojson` holds the map's borders."""
    folder.mkdir(parents=True, exist_ok=True)
    labels = {"actual": truth} | {m: [r.label for r in found] for m, found in readings.items()}

    figure, panels = _panels(list(readings))
    for axes, found in zip(panels, readings.values(), strict=True):
        _confusion(axes, truth, found)
    figure.savefig(folder / "confusion.png")

    figure, panels = _panels(list(readings), projection="3d")
    for axes, found in zip(panels, readings.values(), strict=True):
        _scatter(axes, truth, found)
    figure.savefig(folder / "scatter.png")

    figure, panels = _panels(list(labels))
    for axes, given in zip(panels, labels.values(), strict=True):
        counts = [given.count(label) for label in LABELS]
        wedges = axes.pie(counts, colors=_COLOURS)[0]
        names = [f"{label} {n / len(given):.1%}" for label, n in zip(LABELS, counts, strict=True)]
        axes.legend(wedges, names, loc="lower left")
    figure.savefig(folder / "pie.png")

    borders = _borders(topojson)
    figure, panels = _panels(list(labels), width=8)
    for axes, given in zip(panels, labels.values(), strict=True):
        _map(axes, given, places, borders)
    figure.savefig(folder / "map.png")


def _panels(
    titles: list[str], width: float = 5, projection: str | None = None
) -> tuple[Figure, list[Axes]]:
    columns = min(len(titles), 2)
    rows = -(-len(titles) // columns)
    figure = Figure(figsize=(width * columns, 4.4 * rows), layout="constrained")
    return figure, [
        figure.add_subplot(rows, columns, n, title=title, projection=projection)
        for n, title in enumerate(titles, 1)
    ]


def _confusion(axes: Axes, truth: Sequence[Label], readings: Sequence[Reading]) -> None:
    matrix = confusion(truth, readings)
    shares = matrix / matrix.sum(axis=1, keepdims=True).clip(min=1)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    for (row, column), count in np.ndenumerate(matrix):
        colour = "white" if shares[row, column] > 0.5 else "black"
        axes.text(column, row, f"{count:,}", ha="center", va="center", color=colour)
    axes.set_xticks(range(len(LABELS)), LABELS)
    axes.set_yticks(range(len(LABELS)), LABELS)
    axes.set(xlabel="predicted", ylabel="actual")


def _scatter(axes: Axes, truth: Sequence[Label], readings: Sequence[Reading]) -> None:
    """A circle is a right label and a cross a wrong one, in the colour of the label given."""
    for label, colour in zip(LABELS, _COLOURS, strict=True):
        for is_right, marker, verdict in ((True, "o", "right"), (False, "x", "wrong")):
            weights = [
                reading.weights
                for actual, reading in zip(truth, readings, strict=True)
                if reading.label == label and (actual == label) == is_right
            ]
            points = np.unique(np.reshape(weights, (-1, 3)), axis=0)
            axes.plot(*points.T, marker, color=colour, alpha=0.6, label=f"{label}, {verdict}")
    axes.set(xlabel="normal weight", ylabel="attack weight", zlabel="severe weight")
    axes.legend(fontsize="x-small", loc="upper left")


def _map(
    axes: Axes,
    labels: Sequence[Label],
    places: Mapping[int, Place],
    borders: list[NDArray[np.float64]],
) -> None:
    axes.add_collection(LineCollection(borders, colors="0.7", linewidths=0.4, zorder=0))
    for label, colour, size in zip(LABELS, _COLOURS, (3, 7, 4), strict=True):
        points = {(place.lon, place.lat) for n, place in places.items() if labels[n] == label}
        axes.plot(*np.reshape(list(points), (-1, 2)).T, "o", color=colour, ms=size, label=label)
    axes.set(xlim=(-180, 180), ylim=(-60, 85), aspect="equal")
    axes.legend(loc="lower left")


def _borders(topojson: bytes) -> list[NDArray[np.float64]]:
    """TopoJSON gives each line as steps on a grid. Lines are cut where they cross the date line."""
    world = json.loads(topojson)
    scale, translate = world["transform"]["scale"], world["transform"]["translate"]
    lines = (np.cumsum(arc, axis=0) * scale + translate for arc in world["arcs"])
    return [
        piece
        for line in lines
        for piece in np.split(line, np.flatnonzero(abs(np.diff(line[:, 0])) > 180) + 1)
    ]
