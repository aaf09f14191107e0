// The Live view's filters, and the exports that follow them.

import { el, patch } from "../dom.js";
import { capital, country, placeName, secondsSince, SEVERITIES } from "../format.js";
import { mentions, search, select } from "../parts.js";
import { isOpen, isWithdrawn } from "../state.js";

const STANDINGS = {
  "": (alert) => !isWithdrawn(alert),
  open: isOpen,
  unreviewed: (alert) => alert.verification === "unverified" && !isWithdrawn(alert),
  confirmed: (alert) => alert.verification === "confirmed",
  withdrawn: isWithdrawn,
};

const OPTIONS = {
  severity: [
    ["", "Any severity"],
    ["extreme", "Extreme"],
    ...SEVERITIES.slice(1, -1).map((name) => [name, `${capital(name)} or worse`]),
  ],
  confidence: [
    ["", "Any confidence"],
    ["0.5", "50% or more"],
    ["0.75", "75% or more"],
    ["0.9", "90% or more"],
  ],
  country: [["", "Any country"]],
  since: [
    ["", "Any time"],
    ["1h", "Last hour"],
    ["24h", "Last 24 hours"],
    ["168h", "Last 7 days"],
  ],
  standing: [
    ["", "Open or closed"],
    ["open", "Open"],
    ["unreviewed", "Not reviewed"],
    ["confirmed", "Confirmed"],
    ["withdrawn", "Dismissed, retracted or merged"],
  ],
  exercise: [
    ["", "With exercises"],
    ["exclude", "No exercises"],
    ["only", "Only exercises"],
  ],
};

export function createFilters(changed) {
  const chosen = {
    words: "",
    severity: "",
    confidence: "",
    country: "",
    since: "",
    standing: "",
    exercise: "",
  };
  const set = (name) => (value) => {
    chosen[name] = value;
    menus[name]?.classList.toggle("set", value !== "");
    changed();
  };
  const menus = Object.fromEntries(
    Object.entries(OPTIONS).map(([name, options]) => [
      name,
      select(capital(name), options, set(name)),
    ]),
  );

  return {
    node: el(
      "div.filters",
      { role: "search" },
      search("Search headlines and places", set("words")),
      Object.values(menus),
    ),
    passes: (alert) => passes(alert, chosen),

    offerCountries(alerts) {
      const codes = new Set(
        [chosen.country, ...alerts.map((alert) => alert.place?.country)].filter(Boolean),
      );
      const sorted = [...codes].sort((a, b) => country(a).localeCompare(country(b)));
      const option = (value) =>
        el("option", { value, "data-key": value }, value ? country(value) : "Any country");
      patch(menus.country, ["", ...sorted].map(option));
      menus.country.value = chosen.country;
    },

    /** The part of the choice that the API's filter can express. */
    query(kind) {
      const { severity, confidence, country, since, exercise } = chosen;
      const given = Object.entries({
        kind,
        severity,
        confidence,
        country,
        since,
        exercise: exercise || "include",
      });
      return new URLSearchParams(given.filter(([, value]) => value));
    },
  };
}

function passes(alert, { words, severity, confidence, country, since, standing, exercise }) {
  const graveEnough = SEVERITIES.slice(0, SEVERITIES.indexOf(severity) + 1);
  return (
    (!alert.incident_id || STANDINGS[standing](alert)) &&
    (!severity || graveEnough.includes(alert.severity)) &&
    (alert.confidence ?? 1) >= Number(confidence) &&
    (!country || alert.place?.country === country) &&
    (!since || secondsSince(alert.time) <= parseInt(since, 10) * 3600) &&
    (!exercise || alert.exercise === (exercise === "only")) &&
    (!words || mentions(words, alert.headline, placeName(alert.place)))
  );
}
