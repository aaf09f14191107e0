// What the page knows of the daemon, kept current by the event stream and a status poll.

import { api } from "./api.js";
import { now, setClock } from "./format.js";

const POLL_MS = 4000;
const REDRAW_MS = 150;
export const MOST_INCIDENTS = 1000;
const MOST_NOTICES = 200;

export const state = {
  loaded: false,
  incidents: new Map(), // Each incident's latest alert, least recently changed first.
  notices: new Map(), // Alerts of the other kinds.
  status: null,
  heardAt: null,
  lost: false,
};

let stream = null;
let redrawing = false;
let listener;

/** `onChange` runs at most a few times a second; `onOpened` runs for each new incident. */
export function connect(onChange, onOpened) {
  listener = { onChange, onOpened };
  poll();
}

async function poll() {
  try {
    state.status = await api("status");
    setClock(state.status.now);
    if (!stream) await listen();
    state.heardAt = now();
    changed();
  } catch {
    disconnect();
  }
  setTimeout(poll, POLL_MS);
}

/** Start from a fresh snapshot each time, in case the daemon came back with another store. */
async function listen() {
  const [{ incidents, after }, { alerts }] = [
    await api(`incidents?exercise=include&limit=${MOST_INCIDENTS}`),
    await api(`current?exercise=include&kind=event,link,risk,source&limit=${MOST_NOTICES}`),
  ];
  state.incidents.clear();
  state.notices.clear();
  [...incidents, ...alerts].reverse().forEach(remember);
  state.loaded = true;
  stream = new EventSource(`api/alerts/stream?exercise=include&after=${after}`);
  stream.onerror = disconnect;
  stream.onopen = () => {
    state.lost = false;
    changed();
  };
  stream.onmessage = ({ data }) => {
    const alert = JSON.parse(data);
    remember(alert);
    if (alert.status === "opened") listener.onOpened(alert);
    changed();
  };
}

function disconnect() {
  stream?.close();
  stream = null;
  state.lost = true;
  changed();
}

function remember(alert) {
  const [kept, most] = alert.incident_id
    ? [state.incidents, MOST_INCIDENTS]
    : [state.notices, MOST_NOTICES];
  const key = alert.incident_id ?? alert.id;
  kept.delete(key);
  kept.set(key, alert);
  if (kept.size > most) kept.delete(kept.keys().next().value);
}

function changed() {
  if (redrawing) return;
  redrawing = true;
  setTimeout(() => {
    redrawing = false;
    listener.onChange();
  }, REDRAW_MS);
}

export const isWithdrawn = (alert) =>
  alert.verification === "dismissed" || alert.status === "retracted" || alert.status === "merged";

export const isOpen = (alert) => alert.status !== "closed" && !isWithdrawn(alert);
