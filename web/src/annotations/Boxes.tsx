import { signal } from "@preact/signals";
import type { Hit, Item, Schemas } from "../api/types";
import { type Box, cornersOf } from "../drawing/geometry";
import { Outline } from "../regions/Outline";
import { now } from "../video/time";

export type Annotation = Schemas["Annotation"];

const LINGERING = 0.5; // seconds, since only a frame a second is read

/** The field whose boxes are laid over the picture. */
export const outlined = signal<{ id: number; field: string; found: Annotation[] } | null>(null);

export function FindingBoxes({ item }: { item: Item }) {
  return <Boxes item={item} boxes={chosenBoxes(item, item.moment ?? 0, 0)} />;
}

/** Over a video, each box comes and goes with what it surrounds. So does that of a hit's words. */
export function PlayingBoxes({ item }: { item: Item | Hit }) {
  const isAtHit = Math.abs(now.value - LINGERING - (item.moment ?? 0)) <= LINGERING;
  const own = "box" in item && item.box && isAtHit ? [item.box] : [];
  return <Boxes item={item} boxes={[...own, ...chosenBoxes(item, now.value, LINGERING)]} />;
}

function chosenBoxes({ id, moment }: Item, time: number, slack: number): number[][] {
  if (outlined.value?.id !== id) return [];
  return outlined.value.found
    .filter(
      ({ start, end }) => (start ?? moment ?? 0) <= time && time <= (end ?? moment ?? 0) + slack,
    )
    .flatMap(({ boxes }) => boxes ?? []);
}

function Boxes({ item, boxes }: { item: Item; boxes: number[][] }) {
  const outlines = boxes.map((box) => cornersOf(box as Box));
  return <Outline item={{ ...item, outlines } as Item} />;
}
