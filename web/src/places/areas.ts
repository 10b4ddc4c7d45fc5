/** Shapes on the map as filters, and back. */

import { number } from "../ui/format";
import type { Bounds, Point } from "./api";

export type Area =
  { type: "within"; bounds: Bounds } | { type: "near" | "along"; points: Point[]; metres: number };

export const MAX_ZOOM = 19;

const NUMBER = String.raw`-?\d+(?:\.\d+)?`;
const PAIR = `${NUMBER},${NUMBER}`;
const WITHIN = new RegExp(`^within:(${PAIR},${PAIR})$`);
const AROUND = new RegExp(`^(near|along):(${PAIR}(?:;${PAIR})*)[,;](${NUMBER})(k?)m$`);

const numbers = (text: string) => text.split(",").map(Number);

/** The same meridian, as near to `middle` as it comes. */
export const wrapped = (longitude: number, middle = 0): number =>
  longitude - 360 * Math.round((longitude - middle) / 360);

export const textOf = ([latitude, longitude]: Point): string =>
  [latitude, wrapped(longitude)].map((degrees) => Number(degrees.toFixed(6))).join(",");

export const distance = (metres: number): string =>
  metres < 1000 ? `${number(metres)} m` : `${number(metres / 1000, 1)} km`;

export function filterFor(area: Area): string {
  if (area.type !== "within") {
    const joint = area.type === "near" ? "," : ";";
    return `${area.type}:${[...area.points.map(textOf), `${Math.ceil(area.metres)}m`].join(joint)}`;
  }
  const [south, west, north, east] = area.bounds;
  if (east - west >= 360) return `within:${south.toFixed(6)},-180,${north.toFixed(6)},180`;
  return `within:${textOf([south, west])},${textOf([north, east])}`;
}

/** Null for any other filter, and for one that names a town, which only the server can place. */
export function areaOf(filter: string): Area | null {
  const [, sides] = WITHIN.exec(filter) ?? [];
  if (sides) {
    const [south, west, north, east] = numbers(sides) as Bounds;
    return { type: "within", bounds: [south, west, north, east < west ? east + 360 : east] };
  }
  const [, type, path, reach, kilo] = AROUND.exec(filter) ?? [];
  if (!path) return null;
  const points = unbroken(path.split(";").map(numbers) as Point[]);
  return { type: type as "near" | "along", points, metres: Number(reach) * (kilo ? 1000 : 1) };
}

/** What a chip says in place of the numbers. */
export function areaInWords(filter: string): string | null {
  const area = areaOf(filter);
  if (!area || area.type === "within") return area && "Area on the map";
  return `Within ${distance(area.metres)} of ${area.type === "near" ? "a point" : "a path"}`;
}

/** The filters with `area` in place of any other. */
export const withArea = (filters: string[], area: Area): string[] => [
  ...filters.filter((filter) => !areaOf(filter)),
  filterFor(area),
];

/** A line that crosses the antimeridian goes on past it, and not back around the world. */
export function unbroken(points: Point[]): Point[] {
  let last = points[0]?.[1] ?? 0;
  return points.map(([latitude, longitude]) => {
    last = wrapped(longitude, last);
    return [latitude, last];
  });
}

export function boundsOf(points: Point[]): Bounds {
  const [latitudes, longitudes] = [points.map(([y]) => y), points.map(([, x]) => x)];
  const { min, max } = Math;
  return [min(...latitudes), min(...longitudes), max(...latitudes), max(...longitudes)];
}
