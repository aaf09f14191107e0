// Whatever makes the page less than current, shown above every view.

import { el, patch } from "./dom.js";
import { count, moment, number, relative, secondsSince } from "./format.js";
import { state } from "./state.js";

export const LAG_WARNING = 10_000;
const BATCH_GRACE_SECONDS = 15 * 60;

export const totalLag = ({ lag }) => Object.values(lag).reduce((sum, records) => sum + records, 0);
export const isOverdue = (batch) =>
  Boolean(batch?.next_run) && secondsSince(batch.next_run) > BATCH_GRACE_SECONDS;
export const failedRuns = (batch) => batch?.runs.filter((run) => run.state === "failed") ?? [];

const names = (items, field = "name") => items.map((item) => item[field]).join(", ");

/** Each as [tone, title, explanation], gravest first. */
function warnings() {
  const { status, lost, heardAt } = state;
  if (lost) {
    const age = heardAt ? `What you see dates from ${moment(heardAt)}.` : "";
    return [["bad", "Connection lost", `The daemon does not answer. ${age} Trying again…`]];
  }
  if (!status) return [];
  const silent = status.sources.filter((source) => source.silent);
  const failing = status.subscriptions.filter((subscription) => subscription.problem);
  const failed = failedRuns(status.batch);
  const lag = totalLag(status);
  return [
    !status.ready && ["bad", "Not ready", "The daemon is not processing records."],
    silent.length && [
      "bad",
      "Stale data",
      `${count(silent.length, "source is", "sources are")} silent (${names(silent)}). No alerts does not mean calm.`,
    ],
    lag >= LAG_WARNING && [
      "warn",
      "Running behind",
      `${number(lag)} records are waiting, so alerts are late.`,
    ],
    isOverdue(status.batch) && [
      "warn",
      "Stale analyses",
      `The batch run was due ${relative(status.batch.next_run)}.`,
    ],
    failed.length && [
      "warn",
      "Stale analyses",
      `The last run failed for ${names(failed, "analysis")}.`,
    ],
    failing.length && ["warn", "Delivery failing", `Alerts are waiting for ${names(failing)}.`],
  ].filter(Boolean);
}

function pulse([gravest]) {
  if (gravest) return [gravest[0], gravest[1]];
  if (!state.status) return ["idle", "Connecting"];
  return state.status.sources.length ? ["good", "Live"] : ["idle", "No live source"];
}

/** Returns the gravest warning's title, for the browser's tab. */
export function showWarnings() {
  const current = warnings();
  const [tone, label] = pulse(current);
  const indicator = document.getElementById("pulse");
  indicator.textContent = label;
  indicator.dataset.tone = tone;
  document.body.classList.toggle("lost", state.lost);
  const banner = ([tone, title, explanation]) =>
    el("p.banner", { "data-tone": tone }, el("strong", {}, `${title}. `), explanation);
  patch(document.getElementById("banners"), current.map(banner));
  return current[0]?.[1];
}
