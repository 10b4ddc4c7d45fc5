/** Where the nodes of the personal network stand, in widths of a node. */

import type { Point } from "./space";
import type { Trail } from "./trail";

const APART = 1.45;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** Each takes the nearest free spot to the one it was kept from, so earlier ones never move. */
export function placesOf({ steps, moved }: Trail): Map<number, Point> {
  const places = new Map<number, Point>();
  function place(id: number, near: Point): Point {
    const point = places.get(id) ?? freeSpot(near, [...places.values()]);
    places.set(id, point);
    return point;
  }
  for (const { id, kept } of steps) {
    const source = place(id, [0, 0]);
    for (const neighbour of kept) place(neighbour, source);
  }
  return new Map([...places, ...moved]);
}

function freeSpot([x, y]: Point, taken: Point[]): Point {
  for (let turn = 0; ; turn++) {
    const [radius, angle] = [0.3 * Math.sqrt(turn), GOLDEN_ANGLE * turn];
    const spot: Point = [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
    const clears = (other: Point) =>
      Math.max(Math.abs(other[0] - spot[0]), Math.abs(other[1] - spot[1])) >= APART;
    if (taken.every(clears)) return spot;
  }
}

/** The size of a node and the place of the origin, in pixels, that fit `points` into `room`. */
export function fitted(points: Point[], room: Point, largest: number) {
  const [across, down] = [extent(points.map(([x]) => x)), extent(points.map(([, y]) => y))];
  const size = Math.min(largest, room[0] / across.length, room[1] / down.length);
  const origin: Point = [room[0] / 2 - size * across.middle, room[1] / 2 - size * down.middle];
  return { size, origin };
}

function extent(values: number[]) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return { middle: (low + high) / 2, length: high - low + APART };
}
