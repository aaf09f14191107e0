// Numbers, times and places in words. Times are always UTC, as in the alerts themselves.

export const SEVERITIES = ["extreme", "severe", "serious", "moderate", "minor"];

const regions = new Intl.DisplayNames("en", { type: "region" });
const numbers = new Intl.NumberFormat("en");
const days = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });
const clocks = new Intl.DateTimeFormat("en-GB", { timeStyle: "short", timeZone: "UTC" });

let clockError = 0;

/** Ages follow the daemon's clock, so a wrong clock here cannot make stale data look fresh. */
export function setClock(time) {
  clockError = Date.parse(time) - Date.now();
}

export const now = () => Date.now() + clockError;
export const secondsSince = (time) => (now() - new Date(time)) / 1000;

export const number = (value) => numbers.format(value);
/** Rounding never turns a strong chance into a certainty. */
export const percent = (share) =>
  share > 0.99 && share < 1 ? ">99%" : `${Math.round(share * 100)}%`;
export const capital = (word) => word.charAt(0).toUpperCase() + word.slice(1);
export const count = (n, one, many = `${one}s`) => `${number(n)}\u00a0${n === 1 ? one : many}`;
export const dotted = (...parts) => parts.filter(Boolean).join(" · ");

export const day = (time) => (Number.isNaN(+new Date(time)) ? time : days.format(new Date(time)));
export const clock = (time) => clocks.format(new Date(time));
export const moment = (time) => `${day(time)}, ${clock(time)} UTC`;

/** "5 min ago" or "in 2 h"; beyond a month, the date. */
export function relative(time) {
  const seconds = secondsSince(time);
  const minutes = Math.abs(seconds) / 60;
  if (minutes < 1) return seconds > -5 ? "just now" : "within a minute";
  if (minutes > 30 * 1440) return day(time);
  let span = `${Math.floor(minutes / 1440)} days`;
  if (minutes < 2880) span = `${Math.floor(minutes / 60)} h`;
  if (minutes < 60) span = `${Math.floor(minutes)} min`;
  return seconds > 0 ? `${span} ago` : `in ${span}`;
}

export const country = (code) => (/^[A-Z]{2}$/.test(code) ? regions.of(code) : code);

export function placeName(place) {
  if (!place) return "Place unknown";
  const parts = [place.name, place.province, country(place.country)];
  return [...new Set(parts.filter(Boolean))].join(", ");
}

/** Tags say where an incident stands, so its headline need not. */
export function headline(alert) {
  const standing = /^(Unverified|Confirmed|Dismissed|Disputed|Retracted|Merged|Closed): /;
  return alert.incident_id ? capital(alert.headline.replace(standing, "")) : alert.headline;
}

export function toll({ killed, wounded }) {
  const parts = [
    killed != null && `${number(killed)} killed`,
    wounded != null && `${number(wounded)} wounded`,
  ];
  return parts.filter(Boolean).join(", ");
}
