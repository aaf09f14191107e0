// Each group's risk, with the history and the wavelet spectrum behind it.

import { el, patch } from "../dom.js";
import { capital, percent } from "../format.js";
import { card, empty, mentions, meter, search, tag, tile } from "../parts.js";
import { historyChart, spectrumChart } from "./charts.js";

const TONES = { high: "bad", medium: "warn", low: "good" };

export const risk = {
  label: "Risk",
  title: "Risk by group",
  explanation:
    "How likely each recently active group is to attack in each of the four quarters after the last recorded event.",
  draw(tables) {
    const forecasts = tables.risk.toSorted((a, b) => a.quarter.localeCompare(b.quarter));
    const next = forecasts
      .filter((row) => row.quarter === forecasts[0].quarter)
      .sort((a, b) => b.risk - a.risk);
    if (!next.length)
      return [
        el(
          "section.card",
          {},
          empty("No active group", "No named group has attacked in the last five years of events."),
        ),
      ];

    const [list, detail] = [el("div.groups"), el("div.stack")];
    const view = { group: next[0].group, words: "" };
    const change = (changes) => {
      Object.assign(view, changes);
      const entry = ({ group, risk }) =>
        el(
          "button",
          {
            "aria-pressed": String(group === view.group),
            "data-key": group,
            onclick: () => change({ group }),
          },
          el("span", {}, group),
          meter(risk, percent(risk)),
        );
      const own = (rows = []) => rows.filter((row) => row.group === view.group);
      patch(list, next.filter((row) => mentions(view.words, row.group)).map(entry));
      patch(
        detail,
        particulars(view.group, own(forecasts), own(tables.history), own(tables.spectrum)),
      );
    };
    change({});
    const chooser = card(
      `Risk in ${quarterName(next[0])}`,
      search("Search groups", (words) => change({ words })),
      list,
    );
    return [el("div.risk", {}, chooser, detail)];
  },
};

const quarterName = ({ quarter }) => quarter.replace("Q", " Q");

function particulars(group, forecasts, history, spectrum) {
  const quarter = (row) =>
    tile(quarterName(row), percent(row.risk), tag(capital(row.level), TONES[row.level]));
  const tooShort = () => el("p.note", {}, "There is too little history to draw this.");
  const reading = el(
    "p.note",
    {},
    "How strongly its activity rises and falls at each period. A peak may be chance.",
  );
  return [
    card(group, el("dl.tiles", {}, forecasts.map(quarter))),
    card("Attacks each quarter", history.length ? historyChart(history) : tooShort()),
    card("Wavelet spectrum", spectrum.length > 1 ? [spectrumChart(spectrum), reading] : tooShort()),
  ];
}
