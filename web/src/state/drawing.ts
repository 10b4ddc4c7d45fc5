/**
 * The route's drawing, with its undo history. The address holds only a name for it, so strokes
 * add nothing to the browser's history, and the browser's storage holds the drawing itself.
 */

import { computed, signal } from "@preact/signals";
import { parsed, serialised } from "../drawing/file";
import { BLANK, type Drawing, isBlank } from "../drawing/model";
import { partsOf } from "../drawing/parts";
import { go, route } from "./route";

const UNDO_STEPS = 200;
const KEPT_DRAWINGS = 20;
const KEY_PREFIX = "drawing ";

interface Timeline {
  versions: Drawing[];
  now: number;
}

const key = computed(() => KEY_PREFIX + route.value.drawing);
const timelines = signal<Record<string, Timeline>>({});
const stored = computed((): Timeline => ({ versions: [recall(key.value)], now: 0 }));
const timeline = computed(() => timelines.value[key.value] ?? stored.value);

export const drawing = computed(() => timeline.value.versions[timeline.value.now] ?? BLANK);
export const drawnParts = computed(() => partsOf(drawing.value));
export const canUndo = computed(() => timeline.value.now > 0);
export const canRedo = computed(() => timeline.value.now < timeline.value.versions.length - 1);

export function openCanvas(): void {
  // Names sort by age, which tells `remember` which to forget.
  go({ drawing: route.value.drawing ?? Date.now().toString(36), canvas: true, view: null });
}

export function closeCanvas(): void {
  go({ canvas: false, drawing: isBlank(drawing.value) ? null : route.value.drawing });
}

export function commit(next: Drawing): void {
  if (next === drawing.value) return;
  const { versions, now } = timeline.value;
  const kept = [...versions.slice(0, now + 1).slice(-UNDO_STEPS), next];
  set({ versions: kept, now: kept.length - 1 });
}

export const undo = (): void => step(-1);
export const redo = (): void => step(1);

function step(by: number): void {
  const { versions, now } = timeline.value;
  if (versions[now + by]) set({ versions, now: now + by });
}

function set(next: Timeline): void {
  if (route.value.drawing === null) return; // Back was pressed in the middle of a change
  timelines.value = { ...timelines.value, [key.value]: next };
  remember(key.value, drawing.value);
}

// Storage may be full or forbidden. The drawing then lasts until the page is left.

function recall(key: string): Drawing {
  try {
    return parsed(localStorage.getItem(key) ?? "") ?? BLANK;
  } catch {
    return BLANK;
  }
}

function remember(key: string, drawing: Drawing): void {
  try {
    const keys = Object.keys(localStorage).filter((other) => other.startsWith(KEY_PREFIX));
    for (const old of keys.sort().slice(0, -KEPT_DRAWINGS)) localStorage.removeItem(old);
    localStorage.setItem(key, serialised(drawing));
  } catch {}
}
