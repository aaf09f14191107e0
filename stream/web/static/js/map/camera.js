// Which part of the world the map shows, and the gestures that move it.

import { WORLD } from "./world.js";

const CLOSEST = 400; // Pixels to a degree. The outlines have no more detail to show.
const KEY_STEP = 80;
export const EDGE = 56; // Pixels on each side that the buttons and the legend may cover.
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

export class Camera {
  width = 0;
  height = 0;
  x = 0;
  y = 0;
  scale = 1;

  toScreen([x, y]) {
    return [
      (x - this.x) * this.scale + this.width / 2,
      (y - this.y) * this.scale + this.height / 2,
    ];
  }

  sees({ left, right, top, bottom }) {
    const [x1, y1] = this.toScreen([left, top]);
    const [x2, y2] = this.toScreen([right, bottom]);
    return x2 > 0 && y2 > 0 && x1 < this.width && y1 < this.height;
  }

  /** Show all of `box`, and at least `margin` degrees on each side of its centre. */
  frame(box, margin) {
    this.x = (box.left + box.right) / 2;
    this.y = (box.top + box.bottom) / 2;
    this.scale = this.#allowed(this.#scaleFor(box, margin, EDGE + this.width / 20));
    this.pan(0, 0);
  }

  pan(dx, dy) {
    const within = (centre, least, most, pixels) => {
      const half = Math.min((pixels - 2 * EDGE) / this.scale, most - least) / 2;
      return clamp(centre, least + half, most - half);
    };
    this.x = within(this.x - dx / this.scale, WORLD.left, WORLD.right, this.width);
    this.y = within(this.y - dy / this.scale, WORLD.top, WORLD.bottom, this.height);
  }

  /** The point under (x, y) stays where it is. */
  zoom(factor, [x, y] = [this.width / 2, this.height / 2]) {
    const before = this.scale;
    this.scale = this.#allowed(before * factor);
    const shift = 1 - this.scale / before;
    this.pan((x - this.width / 2) * shift, (y - this.height / 2) * shift);
  }

  #scaleFor({ left, right, top, bottom }, margin, edge) {
    const across = (this.width - 2 * edge) / Math.max(right - left, 2 * margin);
    return Math.min(across, (this.height - 2 * edge) / Math.max(bottom - top, 2 * margin));
  }

  #allowed(scale) {
    return clamp(scale, this.#scaleFor(WORLD, 0, 0), CLOSEST);
  }
}

/** Drag, pinch, wheel, double click and keys. `moved` runs after each. */
export function steer(surface, camera, moved) {
  const pointers = new Map();
  const at = (event) => [event.offsetX, event.offsetY];
  const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]) || 1;

  surface.onpointerdown = (event) => {
    surface.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, at(event));
  };
  surface.onpointerup = surface.onpointercancel = (event) => pointers.delete(event.pointerId);
  surface.onpointermove = (event) => {
    const [from, to] = [pointers.get(event.pointerId), at(event)];
    if (!from) return;
    const other = [...pointers.values()].find((point) => point !== from);
    if (other) camera.zoom(apart(to, other) / apart(from, other), other);
    else camera.pan(to[0] - from[0], to[1] - from[1]);
    pointers.set(event.pointerId, to);
    moved();
  };
  surface.ondblclick = (event) => {
    camera.zoom(2, at(event));
    moved();
  };
  surface.onwheel = (event) => {
    // On a page that scrolls, the wheel scrolls it until the map is clicked or Ctrl is held.
    const pageScrolls = document.documentElement.scrollHeight > innerHeight + 1;
    if (pageScrolls && !event.ctrlKey && document.activeElement !== surface) return;
    event.preventDefault();
    camera.zoom(Math.exp(-clamp(event.deltaY, -120, 120) / 300), at(event));
    moved();
  };
  surface.onkeydown = (event) => {
    const action = {
      ArrowLeft: () => camera.pan(KEY_STEP, 0),
      ArrowRight: () => camera.pan(-KEY_STEP, 0),
      ArrowUp: () => camera.pan(0, KEY_STEP),
      ArrowDown: () => camera.pan(0, -KEY_STEP),
      "+": () => camera.zoom(1.5),
      "=": () => camera.zoom(1.5),
      "-": () => camera.zoom(1 / 1.5),
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
    moved();
  };
}
