"""The paper's figures, for one group."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator

from batch.forecast import wavelet
from batch.forecast.networks import MEASURES
from batch.forecast.paper import Study
from batch.forecast.quarters import AHEAD, names_after
from batch.forecast.report import trend_words
from batch.forecast.tables import HIGH, MEDIUM
from batch.forecast.wavelet import Floats
from detectors.plain_text import one_line

BLUE, RED, GREY = "#2166ac", "#b2182b", "#777777"
STYLE: dict[Any, Any] = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "savefig.dpi": 110,
    "text.parse_math": False,  # A dollar sign in a group's name is not a formula.
}
ABOVE: dict[str, Any] = {"loc": "lower right", "bbox_to_anchor": (1, 0.97), "ncols": 3}

Panel = Callable[[Axes, Study, int], None]


def draw(study: Study, risks: dict[str, Floats], folder: Path) -> None:
    """Write `forecast-*.png`. `risks` holds each method's four quarters, where there are any."""
    folder.mkdir(parents=True, exist_ok=True)
    sheets: dict[str, tuple[str, list[Panel]]] = {
        "measures": ("the chosen network measures", [_series, _distributions]),
        "wavelet": (
            "Morlet transform (the ends distort it above the dashed line)",
            [_coefficients, _power, _variance],
        ),
        "periods": ("cycles at the main periods, continued", [_cycles]),
        "wnn": ("the wavelet neural network", [_lag_search, _predictions]),
    }
    group = one_line(study.series.group)[:70]
    with rc_context(STYLE):
        for name, (title, panels) in sheets.items():
            figure = _sheet(study, panels)
            figure.suptitle(f"{group}: {title}", fontweight="bold")
            figure.savefig(folder / f"forecast-{name}.png")
        if risks:
            _risk(study, risks, group).savefig(folder / "forecast-risk.png")


def _sheet(study: Study, panels: list[Panel]) -> Figure:
    """A row for each measure, and a column for each panel."""
    figure = Figure((max(10, 4.6 * len(panels)), 10), layout="constrained")
    grid = figure.subplots(len(study.chosen), len(panels), squeeze=False)
    for n, row in enumerate(grid):
        for axes, panel in zip(row, panels, strict=True):
            axes.set_title(MEASURES[study.chosen[n]].capitalize(), loc="left", fontsize=10)
            panel(axes, study, n)
    return figure


def _years(axes: Axes, study: Study) -> Floats:
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    return (study.series.first + np.arange(study.values.shape[1])) / 4


def _series(axes: Axes, study: Study, n: int) -> None:
    years, attacked = _years(axes, study), study.series.attacked
    axes.plot(years, np.where(study.series.recorded, study.values[n], np.nan), color=BLUE)
    axes.plot(years[attacked], study.values[n, attacked], "o", color=RED, ms=4, label="attack")
    if n == 0 and attacked.any():
        axes.legend(**ABOVE)


def _distributions(axes: Axes, study: Study, n: int) -> None:
    series, values = study.series, study.values[n]
    kinds = [values[~series.attacked & series.recorded], values[series.attacked]]
    axes.hist(kinds, bins=10, color=[BLUE, RED], label=["no attack", "attack"])
    axes.set_ylabel("quarters")
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    if n == 0:
        axes.legend(**ABOVE)


def _coefficients(axes: Axes, study: Study, n: int) -> None:
    real = study.coefficients[n].real
    reach = max(np.abs(real).max(), 1e-9)
    _map(axes, study, real, np.linspace(-reach, reach, 17), "RdBu_r", "coefficient")


def _power(axes: Axes, study: Study, n: int) -> None:
    power = wavelet.power(study.coefficients[n])
    _map(axes, study, power, np.linspace(0, max(power.max(), 1e-9), 17), "YlOrRd", "power")


def _map(axes: Axes, study: Study, field: Floats, levels: Floats, colours: str, label: str) -> None:
    years = _years(axes, study)
    filled = axes.contourf(years, study.periods, field, levels, cmap=colours)
    axes.figure.colorbar(filled, ax=axes, label=label, ticks=MaxNLocator(5))
    # Above the cone of influence, the wavelet reaches past an end of the series.
    to_edge = np.minimum(years - years[0], years[-1] - years) * 4
    cone = (to_edge * wavelet.PERIOD_PER_SCALE / np.sqrt(2)).clip(*study.periods[[0, -1]])
    axes.fill_between(years, cone, study.periods[-1], color="white", alpha=0.3, linewidth=0)
    axes.plot(years, cone, "--", color=GREY, linewidth=1)
    _period_axis(axes, study)


def _variance(axes: Axes, study: Study, n: int) -> None:
    spectrum = wavelet.variance(study.coefficients[n])
    axes.plot(spectrum, study.periods, color=BLUE)
    for peak in study.peaks[n]:
        point = (spectrum[peak], study.periods[peak])
        axes.plot(*point, "o", color=RED, clip_on=False)
        axes.annotate(f"{point[1]:.1f}", point, (6, 0), textcoords="offset points", va="center")
    axes.set(xlabel="variance", xlim=(0, max(spectrum.max(), 1e-9) * 1.15))
    _period_axis(axes, study)


def _period_axis(axes: Axes, study: Study) -> None:
    ticks = [tick for tick in (2, 4, 8, 16) if tick <= study.periods[-1]]
    axes.set(yscale="log", ylabel="period (quarters)", ylim=tuple(study.periods[[0, -1]]))
    axes.set_yticks(ticks, map(str, ticks))
    axes.yaxis.set_minor_locator(NullLocator())


def _cycles(axes: Axes, study: Study, n: int) -> None:
    years, steps = _years(axes, study), np.linspace(0, study.series.gap + AHEAD, 21)
    for peak, colour in zip(study.peaks[n], (RED, BLUE, GREY), strict=False):
        curve, period = study.coefficients[n, peak], study.periods[peak]
        axes.plot(years, curve.real, color=colour, label=f"{period:.1f} quarters")
        future = [wavelet.continued(curve[-1], period, step).real for step in steps]
        axes.plot(years[-1] + steps / 4, future, ":", color=colour)
    axes.axhline(0, color="black", linewidth=0.5)
    axes.set_ylabel("coefficient")
    axes.legend(**ABOVE)


def _lag_search(axes: Axes, study: Study, n: int) -> None:
    errors = study.lag_errors[n]
    lags = np.arange(1, len(errors) + 1)
    axes.plot(lags, errors, "o-", color=BLUE)
    axes.plot(errors.argmin() + 1, errors.min(), "o", color=RED, ms=9)
    axes.set(xlabel="lags", ylabel="RMSE", xticks=lags)


def _predictions(axes: Axes, study: Study, n: int) -> None:
    quarters = zip(names_after(study.series.last), study.trend[n], strict=True)
    labels = [f"{quarter}\n{trend_words(trend)}" for quarter, trend in quarters]
    axes.boxplot(
        study.predicted[n], tick_labels=labels, medianprops={"color": RED}, flierprops={"ms": 3}
    )
    axes.axhline(study.values[n].mean(), color=GREY, linestyle="--", linewidth=1)
    axes.set_title("runs; past mean dashed; trend below", loc="right", fontsize=8, color=GREY)


def _risk(study: Study, risks: dict[str, Floats], group: str) -> Figure:
    figure = Figure((8, 4.5), layout="constrained")
    axes = figure.subplots()
    for n, (method, risk) in enumerate(risks.items()):
        places = np.arange(AHEAD) + (n - (len(risks) - 1) / 2) * 0.35
        bars = axes.bar(places, risk, 0.33, color=(BLUE, "#aaaaaa")[n], label=method, zorder=2)
        axes.bar_label(bars, fmt="%.2f", padding=2, bbox={"fc": "white", "lw": 0, "pad": 0.5})
    for level, least in (("medium", MEDIUM), ("high", HIGH)):
        axes.axhline(least, color=RED, linestyle="--", linewidth=1, zorder=1)
        axes.text(1.01, least, level, color=RED, va="center", transform=axes.get_yaxis_transform())
    axes.set_xticks(range(AHEAD), names_after(study.series.last))
    axes.set(ylim=(0, 1.08), ylabel="risk of at least one attack")
    figure.suptitle(f"{group}: risk", fontweight="bold")
    figure.legend(loc="outside lower center", ncols=2)
    return figure
