/** The personal network: what was kept and hidden around each picture, as `route.at` holds it. */

import { computed } from "@preact/signals";
import { isId } from "../state/marks";
import { go, route } from "../state/route";
import { keepInTab, recallInTab } from "../state/session";
import type { Point } from "./space";

/** One pruning of a picture's neighbours. */
export interface Step {
  id: number;
  kept: number[];
  hidden: number[];
  /** Its picture has been taken out of the network, but still counts as judged. */
  isCleared: boolean;
}

export interface Trail {
  steps: Step[];
  /** Where nodes were dragged to. */
  moved: Map<number, Point>;
}

// Other views reset `at`. Only this word says that the network is meant to be empty.
const EMPTY = "new";
const STORAGE_KEY = "findsight network";
const UNIT = 100; // steps in the width of a node

const at = computed(() => route.value.at);
export const trail = computed(() => parse(at.value));

/** Brings the network back after a visit to another view. */
export function rememberTrail(): void {
  if (at.value) keepInTab(STORAGE_KEY, at.value);
  else go({ at: recallInTab(STORAGE_KEY) ?? EMPTY }, { replace: true });
}

export const stepAt = (id: number): Step | undefined =>
  trail.value.steps.find((step) => step.id === id);

export const judgedIn = ({ steps }: Trail): number[] =>
  steps.flatMap(({ id, kept, hidden }) => [id, ...kept, ...hidden]);

export function nodesOf({ steps }: Trail): number[] {
  const all = new Set(steps.flatMap(({ id, kept }) => [id, ...kept]));
  return [...all].filter((node) => !steps.some(({ id, isCleared }) => id === node && isCleared));
}

export const prune = (id: number, kept: number[], hidden: number[]): void =>
  setSteps([...trail.value.steps, { id, kept, hidden, isCleared: false }]);

export const undoPruning = (id: number): void =>
  setSteps(trail.value.steps.filter((step) => step.id !== id));

export const clearExplored = (): void =>
  setSteps(trail.value.steps.map((step) => ({ ...step, isCleared: true })));

export const clearAll = (): void => go({ at: EMPTY });

export function moveNode(id: number, to: Point): void {
  const moved = new Map(trail.value.moved).set(id, to);
  go({ at: textOf({ ...trail.value, moved }) }, { replace: true });
}

function setSteps(steps: Step[]): void {
  go({ at: steps.length ? textOf({ ...trail.value, steps }) : EMPTY });
}

/** Such as `p.7.8_9.10_11*m.8.-120.35`, in signs that an address need not escape. */
function textOf({ steps, moved }: Trail): string {
  return [
    ...steps.map(({ id, kept, hidden, isCleared }) => [
      isCleared ? "c" : "p",
      id,
      kept.join("_"),
      hidden.join("_"),
    ]),
    ...[...moved].map(([id, point]) => ["m", id, ...point.map((v) => Math.round(v * UNIT))]),
  ]
    .map((fields) => fields.join("."))
    .join("*");
}

function parse(text: string): Trail {
  const idsIn = (list: string) => list.split("_").filter(isId).map(Number);
  const found: Trail = { steps: [], moved: new Map() };
  for (const entry of text.split("*")) {
    const [kind, name = "", first = "", second = ""] = entry.split(".");
    const [id, point] = [Number(name), [Number(first) / UNIT, Number(second) / UNIT] as Point];
    if (!isId(name)) continue;
    if (kind === "p" || kind === "c")
      found.steps.push({ id, kept: idsIn(first), hidden: idsIn(second), isCleared: kind === "c" });
    else if (point.every(Number.isFinite)) found.moved.set(id, point);
  }
  return found;
}
