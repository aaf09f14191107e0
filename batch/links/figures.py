"""The paper's figures 2 to 5, and a picture of the best-scored names or pairs."""

from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from batch.links.backtest import DEPTHS, GROUPINGS
from batch.network import Network
from detectors.plain_text import one_line

BARS = 15
BLUE = "#4575b4"
STYLES: dict[str, dict[str, Any]] = {
    "default": {"color": "black", "linewidth": 2.5},
    "learned": {"color": "black", "linewidth": 2.5},
    "recency": {"color": "black", "linestyle": "--"},
}


def draw_best(panels: dict[str, pl.DataFrame], path: Path) -> None:
    """A panel for each title, from a table with a `name` and a `score`, best first."""
    figure = Figure((10, 3.8 * len(panels)), layout="constrained")
    for n, (title, table) in enumerate(panels.items(), 1):
        best = table.head(BARS).reverse()
        axes = figure.add_subplot(len(panels), 1, n, title=title, xlabel="Score")
        axes.barh(range(best.height), best["score"], color=BLUE)
        names = [one_line(name)[:90] for name in best["name"]]
        axes.set_yticks(range(best.height), names, fontsize=8, parse_math=False)
    _save(figure, path)


def draw_correlations(correlations: pl.DataFrame, folder: Path) -> None:
    figure = Figure((8, 4.5), layout="constrained")
    axes = figure.add_subplot(
        title="Rank against later attacks",
        xlabel="Groups, counted from the one that attacked most",
        ylabel="Spearman's correlation",
    )
    for method in correlations.drop("groups").columns:
        _line(axes, correlations["groups"].to_numpy(), correlations[method].to_numpy(), method)
    figure.legend(loc="outside right center", frameon=False)
    _save(figure, folder / "rank-correlation.png")


def draw_attacks_by_group(network: Network, folder: Path) -> None:
    attacks = np.sort(network.totals("group", np.ones(network.events.height)))[::-1]
    if not len(attacks):
        return
    figure = Figure((7, 4.5), layout="constrained")
    axes = figure.add_subplot(
        title="Attacks by group", xlabel="Groups, the most active first", ylabel="Attacks"
    )
    axes.loglog(np.arange(1, len(attacks) + 1), attacks, ".", color=BLUE)
    _save(figure, folder / "attacks-by-group.png")


def draw_precision(measured: pl.DataFrame, folder: Path) -> None:
    """AP@K of resource allocation under each weighting, for all, the most active and the rest."""
    shown = measured.filter(pl.col("method").is_in(["learned", "recency", "ra"]))
    relations = shown.partition_by("relation")
    figure = Figure((13, 3.4 * len(relations)), layout="constrained")
    grid = figure.subplots(len(relations), len(GROUPINGS), squeeze=False, sharey="row")
    for panels, methods in zip(grid, relations, strict=True):
        for axes, (suffix, groups) in zip(panels, GROUPINGS.items(), strict=True):
            axes.set(title=f"To a {methods['relation'][0]}: {groups}", xlabel="K", ylabel="AP@K")
            for row in methods.iter_rows(named=True):
                label = " ".join(filter(None, [row["method"], row["weights"]]))
                precision = [row[f"ap@{depth}{suffix}"] for depth in DEPTHS]
                _line(axes, np.array(DEPTHS), np.array(precision), label)
    figure.legend(
        *grid[0, 0].get_legend_handles_labels(), loc="outside right center", frameon=False
    )
    _save(figure, folder / "links-precision.png")


def _line(axes: Axes, x: np.ndarray, y: np.ndarray, label: str) -> None:
    axes.plot(x, y, marker="o", markersize=3, label=label)[0].update(STYLES.get(label, {}))
    axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=True))


def _save(figure: Figure, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=130)
