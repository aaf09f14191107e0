// The map, and the incidents by severity.

import { el, patch } from "../dom.js";
import {
  capital,
  count,
  country,
  dotted,
  headline,
  number,
  percent,
  SEVERITIES,
} from "../format.js";
import { alertMarker, WorldMap } from "../map/map.js";
import {
  age,
  empty,
  exerciseNotice,
  exerciseTag,
  incidentAddress,
  severityTag,
  standingTags,
  tag,
} from "../parts.js";
import { isOpen, MOST_INCIDENTS, state } from "../state.js";
import { createFilters } from "./filters.js";

const NOTICES = {
  event: ["Recorded event", "#/analysis/grades"],
  link: ["Likely link", "#/analysis/links"],
  risk: ["Risk", "#/analysis/risk"],
  source: ["Source", "#/health"],
};
const EXPORTS = {
  CSV: "alerts.csv",
  GeoJSON: "alerts.geojson",
  CAP: "cap.atom",
  "Training labels": "labels.csv",
};

export function liveView() {
  let showing = "incidents";
  const filters = createFilters(update);
  const [tabs, list, exports] = [el("div.tabs"), el("div.alerts"), el("footer.exports")];
  const [legend, notice] = [
    el("ul.legend", { "aria-label": "Shown, by severity" }),
    el("div.map-notice"),
  ];
  const map = new WorldMap("Map of the listed alerts", 16, legend, notice);
  const panel = el(
    "section.panel",
    {},
    el("h1.unseen", {}, "Live incidents"),
    tabs,
    filters.node,
    list,
    exports,
  );

  function tab(name, label, alerts) {
    const onclick = () => {
      showing = name;
      update();
    };
    const attributes = { "aria-pressed": String(showing === name), "data-key": name, onclick };
    return el("button", attributes, label, el("span.count", {}, number(alerts.length)));
  }

  function update() {
    const passing = (name) => [...state[name].values()].filter(filters.passes);
    const found = {
      incidents: passing("incidents").sort(byUrgency),
      notices: passing("notices").reverse(),
    };
    const shown = found[showing];
    filters.offerCountries([...state.incidents.values(), ...state.notices.values()]);
    patch(
      tabs,
      tab("incidents", "Incidents", found.incidents),
      tab("notices", "Other alerts", found.notices),
    );
    patch(
      list,
      shown.length ? shown.map((alert) => row(alert, map)) : nothing(showing),
      overflowNote(showing),
    );
    patch(
      legend,
      SEVERITIES.map((severity) => legendEntry(severity, shown)),
    );
    patch(
      notice,
      shown.some((alert) => alert.exercise) &&
        exerciseNotice("Dashed rings mark replayed or invented alerts."),
    );
    patch(
      exports,
      el("span", {}, "Export"),
      exportLinks(
        filters.query(showing === "incidents" ? "incident" : Object.keys(NOTICES).join()),
      ),
    );
    map.show(
      shown.filter((alert) => alert.place).map((alert) => alertMarker(alert, address(alert))),
    );
  }

  /** Coming back from an incident, carry on from its row. */
  function resume(from) {
    [...list.children].find((entry) => entry.hash === from)?.focus();
  }

  return { node: el("div.live", {}, panel, map.node), title: "Live", update, resume };
}

/** Open before closed, then the gravest, then the newest. Updates alone do not reorder them. */
function byUrgency(a, b) {
  const rank = (alert) => SEVERITIES.indexOf(alert.severity ?? "minor");
  const start = (alert) => Date.parse(alert.first_seen ?? alert.time);
  return (
    isOpen(b) - isOpen(a) ||
    rank(a) - rank(b) ||
    start(b) - start(a) ||
    a.incident_id.localeCompare(b.incident_id)
  );
}

const address = (alert) =>
  alert.incident_id ? incidentAddress(alert.incident_id) : NOTICES[alert.kind]?.[1];

function row(alert, map) {
  const key = alert.incident_id ?? alert.id;
  const [point, unpoint] = [() => map.choose(key), () => map.choose(null)];
  const support = dotted(
    !alert.incident_id && alert.place && country(alert.place.country),
    alert.witnesses && count(alert.witnesses, "witness", "witnesses"),
    alert.confidence != null && `${percent(alert.confidence)} confidence`,
  );
  const attributes = {
    href: address(alert),
    "data-key": key,
    "data-severity": alert.severity,
    "data-over": !isOpen(alert),
  };
  return el(
    "a.alert",
    {
      ...attributes,
      onpointerenter: point,
      onfocus: point,
      onpointerleave: unpoint,
      onblur: unpoint,
    },
    el(
      "div.tags",
      {},
      severityTag(alert.severity),
      NOTICES[alert.kind] && tag(NOTICES[alert.kind][0]),
      standingTags(alert),
      exerciseTag(alert),
      age(alert.time),
    ),
    el("h2", { dir: "auto" }, headline(alert)),
    el("p", {}, alert.incident_id ? support : alert.reason),
  );
}

function legendEntry(severity, alerts) {
  const total = alerts.filter((alert) => alert.severity === severity).length;
  return el("li", { "data-severity": severity }, capital(severity), el("b", {}, number(total)));
}

function exportLinks(query) {
  return Object.entries(EXPORTS).map(([name, file]) =>
    el("a", { href: `api/${file}?${query}`, download: true, "data-key": file }, name),
  );
}

function overflowNote(showing) {
  const full = showing === "incidents" && state.incidents.size >= MOST_INCIDENTS;
  return (
    full &&
    el(
      "p.note",
      {},
      `Only the ${number(MOST_INCIDENTS)} most recently changed incidents are here. Exports go further back.`,
    )
  );
}

function nothing(showing) {
  if (!state.loaded) return empty("Loading…", "Asking the daemon for its alerts.");
  if (state[showing].size)
    return empty(
      "Nothing matches",
      "Loosen the filters. Dismissed incidents are under “Open or closed”.",
    );
  if (showing === "notices") {
    return empty(
      "No other alerts",
      "Grave recorded events, likely links, rising risks and silent sources appear here.",
    );
  }
  if (state.status.sources.length)
    return empty("No incidents", "An incident appears here as soon as the sources report one.");
  return empty(
    "No incidents yet",
    "No live source is running, so only posts that are sent to this daemon can raise one.",
    ["Watch Bluesky", "tocsin run --source bluesky"],
    ["Replay a recording", `tocsin replay FILE --url ${location.origin}`],
    ["See invented data", "tocsin demo"],
  );
}
