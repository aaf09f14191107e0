// Country outlines, decoded from TopoJSON and projected. Map units are degrees of longitude.

const RADIANS = Math.PI / 180;
const SEAM = -169; // Cutting the world at the Bering Strait leaves Russia and Fiji whole.
const COARSE_STEP = 0.3;

/** Miller's cylindrical projection, with y growing southwards. */
export function project(lon, lat) {
  return [lon, (-1.25 * Math.log(Math.tan(Math.PI / 4 + 0.4 * lat * RADIANS))) / RADIANS];
}

export const locate = ({ lon, lat }) => project(lon < SEAM ? lon + 360 : lon, lat);

export const WORLD = boundsOf([project(SEAM, 78), project(SEAM + 360, -57)]);

export function boundsOf(points) {
  const box = { left: Infinity, right: -Infinity, top: Infinity, bottom: -Infinity };
  for (const [x, y] of points) {
    box.left = Math.min(box.left, x);
    box.right = Math.max(box.right, x);
    box.top = Math.min(box.top, y);
    box.bottom = Math.max(box.bottom, y);
  }
  return box;
}

let loading;

/** Every polygon of land. Each country's largest carries its name. */
export function loadLand() {
  loading ??= fetch("static/vendor/countries-50m.json")
    .then((response) => response.json())
    .then(decode)
    .catch(() => {
      loading = null; // The next map tries again; this one shows its markers alone.
      return [];
    });
  return loading;
}

function decode({ arcs, transform, objects }) {
  const lines = arcs.map((arc) => undoDeltas(arc, transform));
  const line = (index) => (index < 0 ? lines[~index].toReversed() : lines[index]);
  const countries = objects.countries.geometries.filter(
    ({ properties }) => properties.name !== "Antarctica",
  );
  return countries.flatMap(({ type, arcs: shape, properties }) => {
    const polygons = type === "Polygon" ? [shape] : shape;
    const pieces = polygons.map((rings) =>
      piece(rings.map((ring) => projectRing(ring.flatMap(line)))),
    );
    pieces.reduce((a, b) => (a.area > b.area ? a : b)).name = properties.name;
    return pieces;
  });
}

function undoDeltas(arc, { scale, translate }) {
  let [x, y] = [0, 0];
  return arc.map(([dx, dy]) => [
    (x += dx) * scale[0] + translate[0],
    (y += dy) * scale[1] + translate[1],
  ]);
}

/** A ring that crosses longitude 180 carries on past it instead of jumping back. */
function projectRing(ring) {
  let previous = ring[0][0] < SEAM ? ring[0][0] + 360 : ring[0][0];
  return ring.map(([lon, lat]) => {
    previous = lon + 360 * Math.round((previous - lon) / 360);
    return project(previous, lat);
  });
}

function piece(rings) {
  return {
    box: boundsOf(rings[0]),
    fine: path(rings, 0),
    coarse: path(rings, COARSE_STEP),
    ...centroid(rings[0]),
  };
}

function path(rings, step) {
  const outline = new Path2D();
  for (const ring of rings) {
    let [lastX, lastY] = ring[0];
    outline.moveTo(lastX, lastY);
    for (const [x, y] of ring) {
      if (Math.abs(x - lastX) + Math.abs(y - lastY) <= step) continue;
      outline.lineTo(x, y);
      [lastX, lastY] = [x, y];
    }
    outline.closePath();
  }
  return outline;
}

function centroid(ring) {
  let [twiceArea, sumX, sumY] = [0, 0, 0];
  ring.forEach(([x, y], index) => {
    const [nextX, nextY] = ring[(index + 1) % ring.length];
    const cross = x * nextY - nextX * y;
    twiceArea += cross;
    sumX += (x + nextX) * cross;
    sumY += (y + nextY) * cross;
  });
  return {
    area: Math.abs(twiceArea) / 2,
    centre: [sumX / (3 * twiceArea), sumY / (3 * twiceArea)],
  };
}
