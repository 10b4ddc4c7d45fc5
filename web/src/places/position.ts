/** What an item's fields say of its place. */

import { numberOf, textOf, valuesOf } from "../api/fields";
import type { Item } from "../api/types";
import type { Point } from "./api";

export interface Guess {
  point: Point;
  confidence: number;
  reason: string;
  evidence: { id: number }[];
}

const REASONS: Record<string, string> = {
  picture: "Same place as",
  time: "Near in time to",
  track: "On the GPS track",
};

export function pointOf(item: Item, prefix = ""): Point | null {
  const [north, east] = ["latitude", "longitude"].map((name) => numberOf(item, prefix + name));
  return north === undefined || east === undefined ? null : [north, east];
}

export function guessOf(item: Item): Guess | null {
  const point = pointOf(item, "guessed_");
  if (!point || pointOf(item)) return null;
  return {
    point,
    confidence: numberOf(item, "guessed_confidence") ?? 0,
    reason: REASONS[textOf(item, "guessed_by")] ?? "",
    evidence: valuesOf(item, "guessed_from").map((id) => ({ id: Number(id) })),
  };
}

export const likelihood = (confidence: number): string =>
  confidence >= 0.75 ? "Very likely" : confidence >= 0.5 ? "Likely" : "Possible";

export const inDegrees = (point: Point): string =>
  point.map((degrees) => degrees.toFixed(5)).join(", ");
