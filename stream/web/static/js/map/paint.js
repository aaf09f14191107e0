// Draw the land, the markers and their names on a canvas, in the style sheet's colours.

import { SEVERITIES } from "../format.js";
import { EDGE } from "./camera.js";

const MOST_NAMES = 30;
const FINE_FROM = 7; // Pixels to a degree.
const ROOM_FOR_A_NAME = 4500; // Square pixels of land.

export function paint(canvas, camera, land, markers, chosen) {
  const pen = canvas.getContext("2d");
  const colours = palette(canvas);
  canvas.width = camera.width * devicePixelRatio; // This also clears it.
  canvas.height = camera.height * devicePixelRatio;
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.lineJoin = "round";

  const visible = land.filter((piece) => camera.sees(piece.box));
  paintLand(pen, camera, visible, colours);
  for (const marker of markers) {
    paintMarker(pen, camera.toScreen(marker.point), marker, marker === chosen, colours);
  }
  paintNames(pen, camera, visible, markers, colours);
}

/** A canvas cannot resolve light-dark(), so each colour passes through a real property. */
function palette(canvas) {
  const resolve = (name) => {
    canvas.style.color = `var(--${name})`;
    return [name, getComputedStyle(canvas).color];
  };
  return Object.fromEntries(["land", "frontier", "ink", "faint", ...SEVERITIES].map(resolve));
}

function paintLand(pen, camera, pieces, colours) {
  pen.save();
  pen.translate(...camera.toScreen([0, 0]));
  pen.scale(camera.scale, camera.scale);
  Object.assign(pen, {
    fillStyle: colours.land,
    strokeStyle: colours.frontier,
    lineWidth: 0.7 / camera.scale,
  });
  for (const piece of pieces) {
    const outline = camera.scale < FINE_FROM ? piece.coarse : piece.fine;
    pen.fill(outline, "evenodd");
    pen.stroke(outline);
  }
  pen.restore();
}

function paintMarker(pen, [x, y], { severity, radius, open, hollow, exercise }, chosen, colours) {
  const colour = colours[severity] ?? colours.faint;
  const circle = (size, style) => {
    Object.assign(pen, { globalAlpha: 1, fillStyle: colour, strokeStyle: colour, ...style });
    pen.beginPath();
    pen.arc(x, y, size, 0, 2 * Math.PI);
  };
  if (open) {
    circle(radius * 2.1, { globalAlpha: 0.18 });
    pen.fill();
  }
  circle(
    radius,
    hollow
      ? { fillStyle: colours.land, lineWidth: 1.5 }
      : { strokeStyle: colours.land, lineWidth: 1 },
  );
  pen.fill();
  pen.stroke();
  if (exercise) {
    circle(radius * 2.1, { lineWidth: 1 });
    pen.setLineDash([3, 3]);
    pen.stroke();
    pen.setLineDash([]);
  }
  if (chosen) {
    circle(radius + 3, { strokeStyle: colours.ink, lineWidth: 2 });
    pen.stroke();
  }
}

/** The gravest markers are named first, then countries, as long as nothing overlaps or repeats. */
function paintNames(pen, camera, pieces, markers, colours) {
  const named = markers
    .filter((marker) => marker.name)
    .slice(-MOST_NAMES)
    .reverse();
  const taken = named.map(({ point, radius }) => {
    const [x, y] = camera.toScreen(point);
    return [x - radius, y - radius, x + radius, y + radius];
  });
  const written = new Set();
  const write = (text, left, y) => {
    const box = [left, y - 8, left + pen.measureText(text).width, y + 8];
    const meets = ([x1, y1, x2, y2]) => box[0] < x2 && box[2] > x1 && box[1] < y2 && box[3] > y1;
    const cut = box[0] < 0 || box[1] < 0 || box[2] > camera.width || box[3] > camera.height;
    if (cut || written.has(text) || taken.some(meets)) return false;
    taken.push(box);
    written.add(text);
    pen.strokeText(text, left, y);
    pen.fillText(text, left, y);
    return true;
  };
  Object.assign(pen, { textBaseline: "middle", strokeStyle: colours.land, lineWidth: 3 });

  Object.assign(pen, { font: "600 12px Inter, sans-serif", fillStyle: colours.ink });
  for (const { name, point, radius } of named) {
    const [x, y] = camera.toScreen(point);
    const gap = radius * 2.1 + 3;
    if (!write(name, x + gap, y)) write(name, x - gap - pen.measureText(name).width, y);
  }
  Object.assign(pen, { font: "400 11px Inter, sans-serif", fillStyle: colours.faint });
  for (const { name, area, centre } of pieces) {
    if (!name || area * camera.scale ** 2 < ROOM_FOR_A_NAME) continue;
    const [x, y] = camera.toScreen(centre);
    if (y > EDGE && y < camera.height - EDGE) write(name, x - pen.measureText(name).width / 2, y);
  }
}
