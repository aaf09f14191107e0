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
  label: "Grades",
  title: "Hazard grades",
  explanation:
    "Each recorded event is graded from 1, the gravest, to 5. The gravest and the newest are mapped and listed.",
  draw(tables) {
    const events = tables.map.toSorted(byGravity);
    const placed = events.filter((event) => event.lat != null && event.lon != null);
    const spots = Map.groupBy(placed, (event) => `${event.lat},${event.lon}`);
    const legend = el("p.legend", {}, "Colour: the gravest grade there. Size: how many events.");
    const map = new WorldMap("Map of graded events", 6, legend);
    map.show([...spots.values()].map(marker));
    const counts = tables.counts.toSorted((a, b) => a.grade - b.grade);
    return [
      el("dl.tiles.grades", {}, counts.map(gradeTile)),
      el("div.wide-map", {}, map.node),
      list(events),
    ];
  },
};

const gradeTile = (row) =>
  tile(severityTag(severityOf(row)), number(row.events), `Grade ${row.grade}`);

/** One marker for all the events at a spot, which come gravest first. */
function marker(events) {
  const [event] = events;
  return {
    key: event.id,
    point: locate(event),
    severity: severityOf(event),
    radius: 2.8 + Math.log(events.length) * 0.8,
    lines: [
      where(event),
      events.length > 1 && `${count(events.length, "event")}. The gravest:`,
      dotted(`Grade ${event.grade}`, event.date && day(event.date), toll(event)),
      event.reasons,
    ],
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
