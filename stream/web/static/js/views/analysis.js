// The frame around each batch result: its date, its accuracy, and why it may be missing.

import { grades } from "../analysis/grades.js";
import { risk } from "../analysis/risk.js";
import { links, rank, types } from "../analysis/tables.js";
import { api } from "../api.js";
import { el, patch } from "../dom.js";
import { day, dotted, moment, secondsSince } from "../format.js";
import { empty, exerciseNotice } from "../parts.js";
import { state } from "../state.js";

const ANALYSES = { rank, links, risk, grades, types };
const OLD_SECONDS = 180 * 86400;

export function analysisView(asked) {
  const name = Object.hasOwn(ANALYSES, asked) ? asked : "rank";
  const { title, explanation, draw } = ANALYSES[name];
  const [about, body] = [el("div.about"), el("div.stack")];
  const tab = ([key, { label }]) =>
    el("a", { href: `#/analysis/${key}`, "aria-current": key === name && "page" }, label);
  const tabs = el("nav.tabs", { "aria-label": "Analyses" }, Object.entries(ANALYSES).map(tab));
  const heading = el("div", {}, el("h1", {}, title), el("p.lead", {}, explanation));
  let fetchedFor = null;
  let drawn = null;

  async function update() {
    const batch = state.status?.batch;
    if (!state.status || batch?.last_run === fetchedFor) return;
    fetchedFor = batch?.last_run;
    const run = batch?.runs.find((each) => each.analysis === name);
    let result;
    try {
      result = await api(`results/${name}`);
    } catch {
      fetchedFor = null; // The next update tries again.
      return;
    }
    patch(about, result && provenance(result, run));
    // Redrawing an unchanged result would reset what the reader has chosen in it.
    if (!result) patch(body, missing(run));
    else if (result.revision !== drawn) body.replaceChildren(...draw(result.tables));
    drawn = result?.revision;
  }

  return { node: el("div.page", {}, tabs, heading, about, body), title, update };
}

function provenance({ as_of: asOf, computed_at: computed, accuracy, exercise }, run) {
  const warning = (title, text) =>
    el("p.banner", { "data-tone": "warn" }, el("strong", {}, title), text);
  const dates = dotted(asOf && `Events up to ${day(asOf)}`, `Computed ${moment(computed)}`);
  return [
    exercise && exerciseNotice("This rests on replayed or invented events."),
    run && run.state !== "ok" && warning("Not refreshed by the last run. ", run.message),
    asOf &&
      secondsSince(asOf) > OLD_SECONDS &&
      warning(
        "Old data. ",
        `The newest event is from ${day(asOf)}, so this describes that time, not today.`,
      ),
    el(
      "div.accuracy",
      {},
      el("h2", {}, "How far to trust it"),
      el("p", {}, accuracy || "Its accuracy has not been measured on these events."),
      el("p.note", {}, dates),
    ),
  ];
}

function missing(run) {
  const title = run?.state === "failed" ? "The last run failed" : "No result yet";
  const why =
    run?.message ||
    "The batch worker computes this from recorded events, such as the GTD, ACLED or UCDP.";
  return el(
    "section.card",
    {},
    empty(title, why, ["Send an event file", `tocsin replay EVENTS --url ${location.origin}`]),
  );
}
