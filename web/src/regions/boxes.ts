/** Boxes in the pixels of an upright picture. Every result lies within the picture. */

import { numberOf } from "../api/fields";
import type { Item } from "../api/types";
import type { Box } from "../state/route";

export type Point = [number, number];
export type Size = [number, number];

export const MOST_BOXES = 8;
const LEAST_SIDE = 8;

export const sizeOf = (item: Item): Size => [
  numberOf(item, "width") ?? 1,
  numberOf(item, "height") ?? 1,
];

export function between(from: Point, to: Point, [width, height]: Size): Box {
  const [left, right] = span(from[0], to[0], width);
  const [top, bottom] = span(from[1], to[1], height);
  return [left, top, right - left, bottom - top];
}

export function moved([x, y, width, height]: Box, by: Point, size: Size): Box {
  const [left, top] = [within(x + by[0], size[0] - width), within(y + by[1], size[1] - height)];
  return [left, top, width, height];
}

export function grown([x, y, width, height]: Box, by: Point, size: Size): Box {
  return between([x, y], [Math.max(x, x + width + by[0]), Math.max(y, y + height + by[1])], size);
}

export function placeOf([x, y, width, height]: Box, size: Size) {
  const [across, down] = [100 / size[0], 100 / size[1]];
  return {
    left: `${x * across}%`,
    top: `${y * down}%`,
    width: `${width * across}%`,
    height: `${height * down}%`,
  };
}

function span(from: number, to: number, most: number): [number, number] {
  const start = within(Math.min(from, to), most - LEAST_SIDE);
  return [start, within(Math.max(from, to, start + LEAST_SIDE), most)];
}

const within = (value: number, most: number): number =>
  Math.round(Math.max(0, Math.min(value, most)));
