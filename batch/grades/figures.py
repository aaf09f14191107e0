"""Pictures of the grades, and of each step of the paper's method."""

from pathlib import Path

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import FixedLocator, PercentFormatter

from batch.grades.evaluate import with_tolls
from batch.grades.paper import COMPONENTS, PaperGrades
from detectors.alerts import SEVERITIES
from detectors.hazard.scale import GRADES

COLOURS = dict(zip(GRADES, ["#7a0019", "#e03b24", "#f7a541", "#74add1", "#c9ced3"], strict=True))
PLAIN = "#4575b4"
TOLL_BANDS = {"0": 0, "1–2": 1, "3–9": 3, "10–29": 10, "30–99": 30, "100–299": 100, "300+": 300}


def draw(events: pl.DataFrame, graded: dict[str, pl.DataFrame], folder: Path) -> None:
    """Draw each method's grades, side by side, against the toll and on the map."""
    by_toll = Figure((6 * len(graded), 4.2), layout="constrained")
    on_map = Figure((10, 4.4 * len(graded)), layout="constrained")
    for n, (method, grades) in enumerate(graded.items(), 1):
        title = f"{method.capitalize()} method, {grades.height:,} events"
        _by_toll(by_toll.add_subplot(1, len(graded), n, title=title), with_tolls(grades, events))
        axes = on_map.add_subplot(len(graded), 1, n, title=title)
        _scatter(axes, grades.join(events.select("id", "lon", "lat"), on="id"), "lon", "lat")
        axes.set(xlabel="Longitude", ylabel="Latitude")
        axes.set_aspect("equal", adjustable="datalim")
    _save(by_toll, folder / "grades-by-toll.png")
    _save(on_map, folder / "grades-map.png")


def draw_paper(paper: PaperGrades, folder: Path) -> None:
    """The paper's tables III, IV and V, as charts."""
    figure = Figure((15, 4.6), layout="constrained")
    variance, clusters, weights = figure.subplots(1, 3, width_ratios=[2, 3, 2])

    number, share = paper.components["component"], paper.components["share"]
    variance.bar(number, share, color=[PLAIN if n <= COMPONENTS else COLOURS[5] for n in number])
    kept = f"The {COMPONENTS} components kept hold {share.head(COMPONENTS).sum():.0%}"
    variance.set(
        title=kept, xlabel="Principal component", ylabel="Share of variance", xticks=number
    )
    variance.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))

    _scatter(clusters, paper.graded, "y1", "y2")
    clusters.set(title="K-means clusters", xlabel="First component", ylabel="Second component")
    # One huge attack would otherwise squeeze all the rest into a dot.
    clusters.set_xscale("asinh", linear_width=4)
    clusters.set_yscale("asinh", linear_width=4)
    for axis in (clusters.xaxis, clusters.yaxis):
        axis.set_major_locator(
            FixedLocator([-200, -50, -20, -10, -5, -2, 0, 2, 5, 10, 20, 50, 200])
        )
        axis.set_major_formatter("{x:g}")
        axis.minorticks_off()

    weights.barh(*paper.weights.sort("weight").get_columns(), color=PLAIN)
    weights.set(title="Entropy weights", xlabel="Weight")
    _save(figure, folder / "grades-paper.png")


def _by_toll(axes: Axes, graded: pl.DataFrame) -> None:
    known = graded.drop_nulls(["grade", "casualties"])
    band = np.digitize(known["casualties"].to_numpy(), list(TOLL_BANDS.values())) - 1
    sizes = np.bincount(band, minlength=len(TOLL_BANDS))
    names = [f"{name}\n({size:,})" for name, size in zip(TOLL_BANDS, sizes, strict=True)]
    below = np.zeros(len(sizes))
    for grade in GRADES:
        counts = np.bincount(band[known["grade"].to_numpy() == grade], minlength=len(sizes))
        shares = counts / np.maximum(sizes, 1)
        axes.bar(names, shares, bottom=below, color=COLOURS[grade])
        below += shares
    axes.set(xlabel="Victims killed or wounded (events)", ylabel="Share of events", ylim=(0, 1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def _scatter(axes: Axes, graded: pl.DataFrame, x: str, y: str) -> None:
    size = 2.2 if graded.height > 5000 else 5
    for grade in reversed(GRADES):  # The gravest go on top.
        points = graded.filter(grade=grade).select(x, y).drop_nulls().unique()
        axes.plot(points[x], points[y], "o", color=COLOURS[grade], markersize=size, mew=0)


def _save(figure: Figure, path: Path) -> None:
    swatches = [Patch(color=COLOURS[n], label=f"Grade {n}, {SEVERITIES[n - 1]}") for n in GRADES]
    figure.legend(handles=swatches, loc="outside lower center", ncols=5, frameon=False)
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=130)
