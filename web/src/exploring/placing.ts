/** Where neighbours stand around a picture, and nodes in the personal network. */

import type { Point } from "./space";
import type { Trail } from "./trail";

export const MOST_AROUND = 32;

const SMALLEST_TILE: Point = [84, 60]; // pixels
const APART = 1.45; // widths of a node
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** A grid for `count` pictures around the middle four cells, or as many as fit the `room`. */
export function spiralFor(count: number, room: Point | null) {
  const fitting = (axis: 0 | 1, most: number) => {
    const pairs = room ? Math.floor(room[axis] / SMALLEST_TILE[axis] / 2) : 3;
    return count <= 12 ? 4 : Math.min(Math.max(2 * pairs, 4), most);
  };
  const rows = fitting(1, 6);
  const columns = fitting(0, rows > 4 ? 6 : 8);
  const offset = ([x, y]: Point): Point => [x - (columns - 1) / 2, y - (rows - 1) / 2];
  const distance = (cell: Point) => Math.hypot(...offset(cell));
  const angle = (cell: Point) => -Math.atan2(...offset(cell)); // clockwise from the top
  const cells = [...Array(columns * rows).keys()]
    .map((n): Point => [n % columns, Math.floor(n / columns)])
    .filter((cell) => distance(cell) > 1)
    .sort((a, b) => distance(a) - distance(b) || angle(a) - angle(b));
  return { columns, rows, cells, middle: [columns / 2 - 1, rows / 2 - 1] as Point };
}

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
