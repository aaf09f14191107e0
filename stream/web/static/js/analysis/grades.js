// Hazard grades of recorded events, on the map and in a table.

import { el } from "../dom.js";
import { capital, count, day, dotted, number, SEVERITIES, toll } from "../format.js";
import { WorldMap } from "../map/map.js";
import { locate } from "../map/world.js";
import { severityTag, tile } from "../parts.js";
import { browse } from "./browse.js";

const severityOf = ({ grade }) => SEVERITIES[grade - 1];
const where = ({ city, country }) => [city, country].filter(Boolean).join(", ") || "Place unknown";
const byGravity = (a, b) => a.grade - b.grade || (b.date ?? "").localeCompare(a.date ?? "");

export const grades = {
  label: "Hazard grades",
  title: "Hazard grades",
  explanation: "Each recorded event is graded from 1, the gravest, to 5. The map and the table hold the gravest and the most recent.",
  draw(tables) {
    const events = tables.map.toSorted(byGravity);
    const placed = events.filter((event) => event.lat != null && event.lon != null);
    const map = new WorldMap("Map of graded events", 6, el("p.legend", {}, count(placed.length, "event")));
    map.show(placed.map(marker));
    const counts = tables.counts.toSorted((a, b) => a.grade - b.grade);
    return [el("dl.tiles", {}, counts.map(gradeTile)), el("div.wide-map", {}, map.node), list(events)];
  },
};

const gradeTile = (row) => tile(severityTag(severityOf(row)), number(row.events), `Grade ${row.grade}`);

function marker(event) {
  return {
    key: event.id,
    point: locate(event),
    severity: severityOf(event),
    radius: 6.2 - 0.8 * event.grade,
    lines: [where(event), dotted(`Grade ${event.grade}`, event.date && day(event.date), toll(event)), event.reasons],
  };
}

function list(events) {
  return browse(events, {
    partOf: (event) => capital(severityOf(event)),
    columnsFor: () => [
      ["Place", where, "name"],
      ["Date", (event) => event.date && day(event.date), "unbroken"],
      ["Killed", (event) => event.killed != null && number(event.killed), "figure"],
      ["Wounded", (event) => event.wounded != null && number(event.wounded), "figure"],
      ["Why", (event) => event.reasons, "words"],
    ],
  });
}
