// Two small charts. The plot stretches with the page while the labels stay ordinary text.

import { el, svg } from "../dom.js";
import { count, number } from "../format.js";

/** `ticks` are [share of the width, text]; `top` labels the highest value. */
function chart(summary, shapes, ticks, top) {
  const plot = svg(
    "svg",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": summary },
    shapes,
  );
  const axis = el(
    "div.axis",
    { "aria-hidden": "true" },
    ticks.map(([at, text]) => el("span", { "--at": at }, text)),
  );
  return el("figure.chart", {}, el("span.note", {}, top), plot, axis);
}

const quarterNumber = (quarter) => Number(quarter.slice(0, 4)) * 4 + Number(quarter.at(-1)) - 1;

export function historyChart(rows) {
  const quarters = rows.map((row) => quarterNumber(row.quarter));
  const [first, last] = [Math.min(...quarters), Math.max(...quarters)];
  const most = Math.max(1, ...rows.map((row) => row.attacks));
  const width = 100 / (last - first + 1);
  const bar = ({ quarter, attacks }, index) => {
    const height = (100 * attacks) / most;
    const box = {
      x: (quarters[index] - first + 0.1) * width,
      y: 100 - height,
      width: 0.8 * width,
      height,
    };
    return svg("rect", box, svg("title", {}, `${quarter}: ${count(attacks, "attack")}`));
  };
  const ticks = [];
  const step = Math.ceil((last - first + 1) / 24);
  for (let year = Math.ceil(first / 4); year * 4 <= last; year += step) {
    ticks.push([((year * 4 - first + 0.5) * width) / 100, year]);
  }
  const summary = `Attacks each quarter, at most ${number(most)}`;
  return chart(summary, rows.map(bar), ticks, count(most, "attack"));
}

/** Power against period, on a logarithmic scale of periods. */
export function spectrumChart(rows) {
  const sorted = rows.toSorted((a, b) => a.period_years - b.period_years);
  const [shortest, longest] = [sorted[0].period_years, sorted.at(-1).period_years];
  const peak = sorted.reduce((a, b) => (b.power > a.power ? b : a));
  const across = (period) => Math.log(period / shortest) / Math.log(longest / shortest);
  const line = sorted
    .map((row) => `${100 * across(row.period_years)},${100 - (98 * row.power) / (peak.power || 1)}`)
    .join(" ");
  const shapes = [
    svg("polygon", { points: `0,100 ${line} 100,100` }),
    svg("polyline", { points: line }),
  ];
  const periods = [0.5, 1, 2, 4, 8, 16, 32].filter(
    (period) => period >= shortest && period <= longest,
  );
  const summary = `Strongest at a period of ${peak.period_years.toFixed(1)} years`;
  return chart(
    summary,
    shapes,
    periods.map((period) => [across(period), `${period} y`]),
    summary,
  );
}
