/** Regions of a grid of pixels, which is stored row by row. */

import { between, type Path, type Point, type Size } from "./geometry";

const HALF = 127.5;

/** The rings around what is more than half opaque, by marching squares. */
export function contours(alpha: ArrayLike<number>, [width, height]: Size): Path[] {
  const at = (x: number, y: number) => (x < 0 || x >= width ? 0 : (alpha[y * width + x] ?? 0));
  // A side of a square is named by the sum of its two ends.
  const nameOf = ([a, b]: Side) => `${a[0] + b[0]} ${a[1] + b[1]}`;
  const isIn = (corner: Point) => at(...corner) > HALF;

  const steps = new Map<string, { point: Point; next: string }>();
  for (let y = -1; y < height; y++) {
    for (let x = -1; x < width; x++) {
      const first = at(x, y) > HALF;
      const isCrossed =
        at(x + 1, y) > HALF !== first ||
        at(x, y + 1) > HALF !== first ||
        at(x + 1, y + 1) > HALF !== first;
      if (!isCrossed) continue;
      const crossed = sidesOf(x, y).filter(([a, b]) => isIn(a) !== isIn(b));
      for (const [index, side] of crossed.entries()) {
        const [a, b] = side;
        if (isIn(a)) continue;
        const [column, row] = between(a, b, (HALF - at(...a)) / (at(...b) - at(...a)));
        const next = nameOf(crossed[(index + 1) % crossed.length] ?? side);
        steps.set(nameOf(side), { point: [column + 0.5, row + 0.5], next });
      }
    }
  }

  const rings: Path[] = [];
  for (let name of steps.keys()) {
    const ring: Path = [];
    for (let step = steps.get(name); step; step = steps.get(name)) {
      ring.push(step.point);
      steps.delete(name);
      name = step.next;
    }
    rings.push(ring);
  }
  return rings;
}

type Side = [Point, Point];

/** Clockwise, so that the side by which a contour leaves one square is its way into the next. */
function sidesOf(x: number, y: number): Side[] {
  const [a, b, c, d]: [Point, Point, Point, Point] = [
    [x, y],
    [x + 1, y],
    [x + 1, y + 1],
    [x, y + 1],
  ];
  return [
    [a, b],
    [b, c],
    [c, d],
    [d, a],
  ];
}

/**
 * 255 for the pixels that are joined to `seed` by its colour.
 * The flood soaks `depth` pixels into a wall, and never comes out on its other side.
 */
export function flood(
  colours: Uint32Array,
  walls: ArrayLike<number>,
  width: number,
  seed: number,
  depth: number,
): Uint8Array {
  const flooded = new Uint8Array(colours.length);
  const soaked = new Uint8Array(colours.length);
  const queue = [seed];
  flooded[seed] = 255;
  for (const from of queue) {
    const [x, inWall] = [from % width, soaked[from] ?? 0];
    for (const to of [from - width, from + width, from - +(x > 0), from + +(x < width - 1)]) {
      if (flooded[to] || colours[to] !== colours[seed]) continue;
      if (walls[to] ? inWall >= depth : inWall) continue;
      flooded[to] = 255;
      soaked[to] = walls[to] ? inWall + 1 : 0;
      queue.push(to);
    }
  }
  return flooded;
}

export const reachesEdge = (region: Uint8Array, [width]: Size): boolean =>
  region.some(
    (isIn, at) => isIn && (at < width || at >= region.length - width || (at + 1) % width < 2),
  );
