// Small pieces that several views use.

import { el } from "./dom.js";
import { capital, moment, relative } from "./format.js";

export const tag = (text, tone) => el("span.tag", { "data-tone": tone }, text);

export const severityTag = (severity) =>
  severity && el("span.severity", { "data-severity": severity }, capital(severity));

export const exerciseTag = ({ exercise }) =>
  exercise && el("span.tag.exercise", { title: "From a replay or the demo, not live" }, "Exercise");

/** Where an incident stands. */
export function standingTags({ status, verification }) {
  return [
    verification === "unverified" && tag("Unverified"),
    verification === "confirmed" && tag("Confirmed", "good"),
    verification === "dismissed" && tag("Dismissed"),
    status === "disputed" && tag("Disputed", "warn"),
    ["retracted", "merged", "closed"].includes(status) &&
      verification !== "dismissed" &&
      tag(capital(status)),
  ];
}

export const exerciseNotice = (text) =>
  el("p.exercise-notice", {}, el("strong", {}, "Exercise. "), text);

export const age = (time) => el("time", { datetime: time, title: moment(time) }, relative(time));

export const incidentAddress = (id) => `#/incident/${encodeURIComponent(id)}`;

export const card = (title, ...content) => el("section.card", {}, el("h2", {}, title), content);

export const tile = (label, value, note, tone) =>
  el(
    "div.tile",
    { "data-tone": tone },
    el("dt", {}, label),
    el("dd", {}, value),
    note && el("dd.note", {}, note),
  );

/** Says what is missing and what to do next. Each step is [words, command]. */
export function empty(title, explanation, ...steps) {
  const step = ([words, command]) => el("p.step", {}, words, el("code", {}, command));
  return el("div.empty", {}, el("h3", {}, title), el("p", {}, explanation), steps.map(step));
}

export const meter = (share, label) =>
  el(
    "span.meter",
    {},
    el("span.track", {}, el("span", { "--share": share })),
    el("span", {}, label),
  );

/** Each column is [heading, row => content, optional class]. On a phone, rows become blocks. */
export function table(columns, rows) {
  const heading = ([name, , style]) => el("th", { scope: "col", class: style }, name);
  const cells = (row, index) =>
    columns.map(([name, content, style]) =>
      el("td", { class: style, "data-label": name }, content(row, index)),
    );
  return el(
    "table",
    {},
    el("thead", {}, el("tr", {}, columns.map(heading))),
    el(
      "tbody",
      {},
      rows.map((row, index) => el("tr", {}, cells(row, index))),
    ),
  );
}

/** Each option is [value, text]. */
export function select(label, options, onchange) {
  return el(
    "select",
    { "aria-label": label, onchange: (event) => onchange(event.target.value) },
    options.map(([value, text]) => el("option", { value }, text)),
  );
}

export function search(label, onchange) {
  const oninput = (event) => onchange(event.target.value.trim().toLowerCase());
  return el("input", { type: "search", placeholder: label, "aria-label": label, oninput });
}

export const mentions = (words, ...texts) => texts.join(" ").toLowerCase().includes(words);
