// A table to browse: one part at a time, with a search, growing on request.

import { el, patch } from "../dom.js";
import { capital, number } from "../format.js";
import { empty, mentions, search, table } from "../parts.js";

const PAGE = 25;

/**
 * `partOf(row)` sorts rows into parts, and `columnsFor(rows of a part)` gives their columns.
 * `names` gives the parts their labels and order. `narrowing` is a tick box, as [label, test].
 */
export function browse(rows, { partOf, names = {}, columnsFor, narrowing }) {
  const parts = Map.groupBy(rows, partOf);
  const order = [...new Set([...Object.keys(names), ...parts.keys()])].filter((part) =>
    parts.has(part),
  );
  if (!parts.size)
    return el(
      "section.card",
      {},
      empty("Nothing to list", "The last run found none in the stored events."),
    );

  const [switches, content] = [el("div.switches"), el("div.stack")];
  const view = { part: order[0], words: "", narrowed: false, limit: PAGE };
  const change = (changes) => {
    Object.assign(view, { limit: PAGE }, changes);
    draw();
  };

  function draw() {
    const all = parts.get(view.part);
    const texts = (row) => Object.values(row).filter((value) => typeof value === "string");
    const found = all.filter(
      (row) => mentions(view.words, ...texts(row)) && (!view.narrowed || narrowing[1](row)),
    );
    const button = (part) =>
      el(
        "button",
        {
          "aria-pressed": String(part === view.part),
          "data-key": part,
          onclick: () => change({ part }),
        },
        names[part] ?? capital(part),
      );
    const more = el(
      "button.button",
      { "data-key": "more", onclick: () => change({ limit: view.limit * 4 }) },
      `Show more of ${number(found.length)}`,
    );
    patch(switches, parts.size > 1 && order.map(button));
    patch(
      content,
      found.length
        ? table(columnsFor(all), found.slice(0, view.limit))
        : empty("Nothing matches", "Loosen the search."),
      found.length > view.limit && more,
    );
  }

  draw();
  const onchange = (event) => change({ narrowed: event.target.checked });
  const tickBox =
    narrowing && el("label", {}, el("input", { type: "checkbox", onchange }), narrowing[0]);
  return el(
    "section.card",
    {},
    el(
      "div.toolbar",
      {},
      switches,
      tickBox,
      search("Search", (words) => change({ words })),
    ),
    content,
  );
}
