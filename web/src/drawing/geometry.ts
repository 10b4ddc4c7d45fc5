/** Points, paths and boxes in the plane, with y pointing down. */

export type Point = [x: number, y: number];
export type Size = [width: number, height: number];
export type Box = [x: number, y: number, width: number, height: number];
export type Path = Point[];
export type Transform = (point: Point) => Point;

const ELLIPSE_SIDES = 64;

export const clamp = (value: number, least: number, most: number): number =>
  Math.min(Math.max(value, least), most);

export const distance = (a: Point, b: Point): number => Math.hypot(b[0] - a[0], b[1] - a[1]);

/** Clockwise from the right, in radians. */
export const bearing = (from: Point, to: Point): number =>
  Math.atan2(to[1] - from[1], to[0] - from[0]);

export const between = (a: Point, b: Point, share: number): Point => [
  a[0] + (b[0] - a[0]) * share,
  a[1] + (b[1] - a[1]) * share,
];

export const inside = ([x, y]: Point, [width, height]: Size, margin = 0): Point => [
  clamp(x, margin, width - margin),
  clamp(y, margin, height - margin),
];

export const shift =
  (across: number, down: number): Transform =>
  ([x, y]) => [x + across, y + down];

export const scaling =
  (centre: Point, factor: number): Transform =>
  (point) =>
    between(centre, point, factor);

export function rotation([cx, cy]: Point, angle: number): Transform {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return ([x, y]) => [cx + (x - cx) * cos - (y - cy) * sin, cy + (x - cx) * sin + (y - cy) * cos];
}

export function boundsOf(points: Point[]): Box {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of points) {
    [left, right] = [Math.min(left, x), Math.max(right, x)];
    [top, bottom] = [Math.min(top, y), Math.max(bottom, y)];
  }
  return [left, top, right - left, bottom - top];
}

export const centreOf = ([x, y, width, height]: Box): Point => [x + width / 2, y + height / 2];

/** Clockwise from the top left. */
export const cornersOf = ([x, y, width, height]: Box): Path => [
  [x, y],
  [x + width, y],
  [x + width, y + height],
  [x, y + height],
];

export const contains = ([left, top, width, height]: Box, [x, y]: Point): boolean =>
  x >= left && x <= left + width && y >= top && y <= top + height;

export function ellipseIn(box: Box): Path {
  const [x, y] = centreOf(box);
  return Array.from({ length: ELLIPSE_SIDES + 1 }, (_, step) => {
    const angle = (2 * Math.PI * step) / ELLIPSE_SIDES;
    return [x + (Math.cos(angle) * box[2]) / 2, y + (Math.sin(angle) * box[3]) / 2];
  });
}

/** The first segment has no length, so that a dot has one too. */
const segmentsOf = (path: Path): [Point, Point][] =>
  path.map((point, index) => [path[index - 1] ?? point, point]);

function distanceToSegment(point: Point, a: Point, b: Point): number {
  const along = (point[0] - a[0]) * (b[0] - a[0]) + (point[1] - a[1]) * (b[1] - a[1]);
  return distance(point, between(a, b, clamp(along / distance(a, b) ** 2 || 0, 0, 1)));
}

export const isNear = (point: Point, path: Path, reach: number): boolean =>
  path.some((end, index) => distanceToSegment(point, path[index - 1] ?? end, end) <= reach);

/** By the even-odd rule, so a ring inside another is a hole. */
export function encloses(rings: Path[], [x, y]: Point): boolean {
  const crossings = rings
    .flatMap((ring) => segmentsOf([...ring.slice(-1), ...ring]))
    .filter(([a, b]) => a[1] > y !== b[1] > y && x < between(a, b, (y - a[1]) / (b[1] - a[1]))[0]);
  return crossings.length % 2 === 1;
}

/** The same path, with points at most `spacing` apart. */
export const densified = (path: Path, spacing: number): Path =>
  segmentsOf(path).flatMap(([a, b]) => {
    const steps = Math.ceil(distance(a, b) / spacing) || 1;
    return Array.from({ length: steps }, (_, step) => between(a, b, (step + 1) / steps));
  });

/** Fewer points, which stay within `tolerance` of the path (Douglas and Peucker, 1973). */
export function simplified(path: Path, tolerance = 0.4): Path {
  const [first, last] = [path[0], path.at(-1)];
  if (!first || !last || path.length < 3) return path;
  const offsets = path.map((point) => distanceToSegment(point, first, last));
  const widest = offsets.reduce((a, b) => Math.max(a, b));
  if (widest <= tolerance) return [first, last];
  const corner = offsets.indexOf(widest);
  return [
    ...simplified(path.slice(0, corner + 1), tolerance).slice(0, -1),
    ...simplified(path.slice(corner), tolerance),
  ];
}

/** What remains of a path where `isCut` is false. */
export function pieces(path: Path, isCut: (point: Point) => boolean): Path[] {
  const runs: Path[] = [[]];
  for (const point of path) {
    if (isCut(point)) runs.push([]);
    else runs.at(-1)?.push(point);
  }
  return runs.filter((run) => run.length > 1);
}

/** For SVG and Path2D. A first point is repeated, so that a lone one shows as a dot. */
export const pathData = (paths: Path[]): string =>
  paths.map((path) => `M${path[0]}L${path.join(" ")}`).join("");
