// A table to browse: one part at a time, with a search, growing on request.

import { el, patch } from "../dom.js";
import { capital, number } from "../format.js";
import { empty, mentions, search, table } from "../parts.js";

const PAGE = 25;

/** `partOf(row)` sorts rows into parts, and `columnsFor(rows of a part)` gives their columns. */
export function browse(rows, { partOf, names = {}, columnsFor }) {
  const parts = new Map();
  for (const row of rows) {
    if (!parts.has(partOf(row))) parts.set(partOf(row), []);
    parts.get(partOf(row)).push(row);
  }
  if (!parts.size) return el("section.card", {}, empty("Nothing to list", "The last run found none in the stored events."));

  const [switches, content] = [el("div.switches"), el("div.stack")];
  const view = { part: [...parts.keys()][0], words: "", limit: PAGE };
  const change = (changes) => {
    Object.assign(view, { limit: PAGE }, changes);
    draw();
  };

  function draw() {
    const all = parts.get(view.part);
    const found = all.filter((row) => mentions(view.words, ...Object.values(row).filter((value) => typeof value === "string")));
    const button = (part) =>
      el("button", { "aria-pressed": String(part === view.part), "data-key": part, onclick: () => change({ part }) }, names[part] ?? capital(String(part)));
    const more = el("button.button", { "data-key": "more", onclick: () => change({ limit: view.limit * 4 }) }, `Show more of ${number(found.length)}`);
    patch(switches, parts.size > 1 && [...parts.keys()].map(button));
    patch(content, found.length ? table(columnsFor(all), found.slice(0, view.limit)) : empty("Nothing matches", "Try fewer letters."), found.length > view.limit && more);
  }

  draw();
  return el("section.card", {}, el("div.toolbar", {}, switches, search("Search", (words) => change({ words }))), content);
}
