// Whether the daemon is hearing, keeping up and delivering.

import { el, patch } from "../dom.js";
import { capital, count, moment, number, relative } from "../format.js";
import { age, card, empty, table, tag, tile } from "../parts.js";
import { state } from "../state.js";
import { failedRuns, isOverdue, LAG_WARNING, totalLag } from "../warnings.js";

const RUN_NAMES = {
  rank: "PageRank",
  links: "Likely links",
  grades: "Hazard grades",
  grave: "Grave events",
  types: "Attack types",
};
const RUN_STATES = { ok: ["Done", "good"], failed: ["Failed", "bad"], waiting: ["Waiting"] };

export function healthView() {
  const [figures, cards] = [el("dl.tiles"), el("div.stack")];
  function update() {
    const { status } = state;
    if (!status) return;
    patch(figures, tiles(status));
    patch(
      cards,
      card("Sources", sources(status.sources)),
      card("Batch analyses", runs(status)),
      el(
        "div.columns.even",
        {},
        card("Subscriptions", subscriptions(status.subscriptions)),
        card("Lag", lag(status)),
      ),
      card("Dead letters", deadLetters(status.dead_letters)),
    );
  }
  return {
    node: el("div.page", {}, el("h1", {}, "Health"), figures, cards),
    title: "Health",
    update,
  };
}

function tiles(status) {
  const { sources, batch, dead_letters: letters } = status;
  const heard = sources.filter((source) => !source.silent).length;
  const next = batch?.next_run
    ? `Next ${isOverdue(batch) ? "was due " : ""}${relative(batch.next_run)}`
    : "None is scheduled";
  const batchTone = (isOverdue(batch) || failedRuns(batch).length > 0) && "warn";
  return [
    tile(
      "Sources",
      sources.length ? `${heard} of ${sources.length}` : "None",
      sources.length ? "Being heard" : "Only posts sent to it",
      heard < sources.length && "bad",
    ),
    tile(
      "Lag",
      number(totalLag(status)),
      "Records waiting",
      totalLag(status) >= LAG_WARNING && "warn",
    ),
    tile("Dead letters", number(letters.count), "Unreadable records", letters.count > 0 && "warn"),
    tile("Last batch run", batch ? capital(relative(batch.last_run)) : "None yet", next, batchTone),
  ];
}

function sources(all) {
  if (!all.length) {
    return empty("No live source", "The daemon reads only what is sent to it.", [
      "Watch Bluesky, with no account",
      "tocsin run --source bluesky",
    ]);
  }
  const condition = ({ silent, last_heard: heard }) =>
    silent ? tag("Silent", "bad") : heard ? tag("Fresh", "good") : tag("Starting");
  return table(
    [
      ["Source", (source) => source.name, "name"],
      ["State", condition],
      ["Last heard", (source) => (source.last_heard ? age(source.last_heard) : "Never")],
      ["Posts", (source) => number(source.posts), "figure"],
      ["Problem", (source) => source.problem, "words"],
    ],
    all,
  );
}

function runs({ batch, events }) {
  if (!batch) {
    return empty("No run yet", "The analyses need recorded events.", [
      "Send an event file",
      `tocsin replay EVENTS --url ${location.origin}`,
    ]);
  }
  const next = batch.next_run ? ` The next is due ${moment(batch.next_run)}.` : "";
  const columns = [
    ["Analysis", (run) => RUN_NAMES[run.analysis] ?? capital(run.analysis), "name"],
    ["State", (run) => tag(...(RUN_STATES[run.state] ?? [run.state]))],
    ["Last success", (run) => (run.last_success ? age(run.last_success) : "Never")],
    ["Took", (run) => run.seconds != null && `${run.seconds.toFixed(1)} s`, "figure"],
    ["Message", (run) => run.message, "words"],
  ];
  return [
    el(
      "p.note",
      {},
      `The last run was ${moment(batch.last_run)}.${next} The store holds ${count(events, "event")}.`,
    ),
    table(columns, batch.runs),
  ];
}

function subscriptions(all) {
  if (!all.length)
    return el(
      "p.note",
      {},
      "None. To reach a webhook, a chat or mail, add ",
      el("code", {}, "[[subscriptions]]"),
      " to tocsin.toml.",
    );
  return table(
    [
      ["Name", (each) => each.name, "name"],
      [
        "State",
        (each) =>
          each.problem ? [tag("Failing", "bad"), " ", each.problem] : tag("No failure", "good"),
      ],
      ["Waiting", (each) => number(each.pending), "figure"],
    ],
    all,
  );
}

function lag({ lag: topics }) {
  const rows = Object.entries(topics).filter(([, records]) => records > 0);
  if (!rows.length) return el("p.note", {}, "No topic has records waiting.");
  return table(
    [
      ["Topic", ([topic]) => topic, "name"],
      ["Records waiting", ([, records]) => number(records), "figure"],
    ],
    rows,
  );
}

function deadLetters({ count: total, newest }) {
  if (!total)
    return el("p.note", {}, "None. A record that cannot be read is kept here, with the reason.");
  const columns = [
    ["When", (letter) => age(letter.time), "name"],
    ["Topic", (letter) => letter.topic],
    ["From", (letter) => letter.origin],
    ["Reason", (letter) => letter.reason, "words"],
  ];
  const advice = el(
    "p.note",
    {},
    `The newest ${newest.length} of ${number(total)}. `,
    el("code", {}, "tocsin dead-letters"),
    " lists and resubmits them.",
  );
  return [advice, table(columns, newest)];
}
