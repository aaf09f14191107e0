// Routes. A view is { node, title, update() }, and update() runs whenever the state changes.

import { dotted } from "./format.js";
import { connect } from "./state.js";
import { analysisView } from "./views/analysis.js";
import { healthView } from "./views/health.js";
import { incidentView } from "./views/incident.js";
import { liveView } from "./views/live.js";
import { showWarnings } from "./warnings.js";

const main = document.querySelector("main");
const root = document.documentElement;
const live = liveView(); // Kept, so that its filters and map survive a visit to an incident.
let view;

function route() {
  const [, name, argument = ""] = location.hash.split("/");
  if (name === "incident") return ["live", incidentView(decodeURIComponent(argument))];
  if (name === "analysis") return ["analysis", analysisView(argument)];
  if (name === "health") return ["health", healthView()];
  return ["live", live];
}

function navigate() {
  let section;
  [section, view] = route();
  for (const link of document.querySelectorAll("[data-section]")) {
    link.ariaCurrent = link.dataset.section === section ? "page" : null;
  }
  main.replaceChildren(view.node);
  update();
}

function update() {
  view.update();
  document.title = dotted(showWarnings(), view.title, "Tocsin");
}

function announce(alert) {
  const kind = alert.exercise ? "exercise" : "incident";
  document.getElementById("announcer").textContent = `New ${kind}: ${alert.headline}`;
}

function setTheme(theme) {
  root.dataset.theme = theme;
  dispatchEvent(new Event("themechange"));
}

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const followSystem = () =>
  setTheme(localStorage.theme ?? (systemIsDark.matches ? "dark" : "light"));
systemIsDark.addEventListener("change", followSystem);
document.getElementById("theme").addEventListener("click", () => {
  localStorage.theme = root.dataset.theme === "dark" ? "light" : "dark";
  setTheme(localStorage.theme);
});

addEventListener("hashchange", ({ oldURL }) => {
  navigate();
  scrollTo(0, 0);
  main.focus({ preventScroll: true });
  view.resume?.(new URL(oldURL).hash);
});

followSystem();
navigate();
connect(update, announce);
