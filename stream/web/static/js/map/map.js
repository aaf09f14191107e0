// A world map with markers. Every marker is also in a list beside it, for the keyboard.

import { el, patch } from "../dom.js";
import { headline, placeName, SEVERITIES } from "../format.js";
import { isOpen } from "../state.js";
import { Camera, steer } from "./camera.js";
import { paint } from "./paint.js";
import { boundsOf, loadLand, locate, WORLD } from "./world.js";

const REACH = 8; // How near a pointer must come to a marker, in pixels.

addEventListener("themechange", () =>
  document.querySelector(".map")?.dispatchEvent(new Event("repaint")),
);

/** The marker for an alert that has a place. */
export function alertMarker(alert, href) {
  const rank = SEVERITIES.indexOf(alert.severity ?? "minor");
  return {
    key: alert.incident_id ?? alert.id,
    point: locate(alert.place),
    severity: alert.severity,
    radius: (9 - rank) * (isOpen(alert) ? 1 : 0.6),
    open: alert.kind === "incident" && isOpen(alert),
    hollow: !isOpen(alert),
    exercise: alert.exercise,
    name: alert.place.name,
    lines: [headline(alert), placeName(alert.place)],
    href,
  };
}

export class WorldMap {
  #camera = new Camera();
  #land = [];
  #markers = [];
  #chosen = null;
  #steered = false; // Once someone moves the map, new markers no longer do.
  #painting = false;
  #margin;
  #canvas;
  #tip = el("div.map-tip", { hidden: true });

  /** `margin` is the least ground to show around the markers' centre, in degrees. */
  constructor(label, margin, ...overlays) {
    this.#margin = margin;
    this.#canvas = el("canvas", {
      tabindex: 0,
      role: "img",
      "aria-label": `${label}. Arrow keys move the map; plus and minus zoom.`,
    });
    this.node = el(
      "div.map",
      { onrepaint: () => this.#repaint() },
      this.#canvas,
      this.#buttons(),
      overlays,
      this.#tip,
    );
    steer(this.#canvas, this.#camera, () => this.#moved());
    this.#watchPointer();
    new ResizeObserver(() => this.#resize()).observe(this.node);
    Promise.all([loadLand(), document.fonts.ready]).then(([land]) => {
      this.#land = land;
      this.#repaint();
    });
  }

  /** The first marker is drawn on top. */
  show(markers) {
    this.#markers = markers.toReversed();
    this.#repaint();
  }

  choose(key) {
    this.#chosen = key;
    this.#repaint();
  }

  #buttons() {
    const button = (text, label, onclick) =>
      el("button", { "aria-label": label, title: label, onclick }, text);
    const zoom = (factor) => () => {
      this.#camera.zoom(factor);
      this.#moved();
    };
    const fit = () => {
      this.#steered = false;
      this.#repaint();
    };
    return el(
      "div.map-buttons",
      {},
      button("+", "Zoom in", zoom(1.6)),
      button("−", "Zoom out", zoom(1 / 1.6)),
      button("Fit", "Fit the markers", fit),
    );
  }

  #watchPointer() {
    let pressedAt = [0, 0];
    const on = (type, listener) => this.#canvas.addEventListener(type, listener);
    on("pointerdown", (event) => (pressedAt = [event.offsetX, event.offsetY]));
    on("pointermove", (event) => event.buttons || this.#describe(this.#markerAt(event)));
    on("pointerleave", () => this.#describe(null));
    on("click", (event) => {
      const dragged = Math.hypot(event.offsetX - pressedAt[0], event.offsetY - pressedAt[1]) > 4;
      const marker = dragged ? null : this.#markerAt(event);
      this.#describe(marker?.href ? null : marker);
      if (marker?.href) location.hash = marker.href;
    });
  }

  #markerAt({ offsetX, offsetY }) {
    let [nearest, least] = [null, REACH];
    for (const marker of this.#markers) {
      const [x, y] = this.#camera.toScreen(marker.point);
      const gap = Math.max(0, Math.hypot(x - offsetX, y - offsetY) - marker.radius);
      if (gap <= least) [nearest, least] = [marker, gap];
    }
    return nearest;
  }

  #describe(marker) {
    this.#tip.hidden = !marker;
    this.#canvas.classList.toggle("pointing", Boolean(marker?.href));
    if (!marker) return;
    patch(
      this.#tip,
      marker.lines.filter(Boolean).map((line) => el("p", {}, line)),
    );
    const [x, y] = this.#camera.toScreen(marker.point);
    const { offsetWidth: width, offsetHeight: height } = this.#tip;
    const left = Math.max(8, Math.min(x - width / 2, this.#camera.width - width - 8));
    this.#tip.style.translate = `${left}px ${y > height + 24 ? y - height - 16 : y + 16}px`;
  }

  #moved() {
    this.#steered = true;
    this.#describe(null);
    this.#repaint();
  }

  #resize() {
    Object.assign(this.#camera, { width: this.node.clientWidth, height: this.node.clientHeight });
    this.#repaint();
  }

  #repaint() {
    if (this.#painting) return;
    this.#painting = true;
    requestAnimationFrame(() => {
      this.#painting = false;
      if (!this.#camera.width) return;
      const points = this.#markers.map((marker) => marker.point);
      if (!this.#steered)
        this.#camera.frame(points.length ? boundsOf(points) : WORLD, this.#margin);
      const chosen = this.#markers.find((marker) => marker.key === this.#chosen);
      paint(this.#canvas, this.#camera, this.#land, this.#markers, chosen);
    });
  }
}
