/** What is in hand, and what the canvas shows. */

import { batch, computed, signal } from "@preact/signals";
import type { Path } from "../drawing/geometry";
import type { Drawing, Mark } from "../drawing/model";
import { commit, drawing } from "../state/drawing";

export const TOOLS = {
  pen: { label: "Pen", key: "p", hint: "Draw outlines where they are in the picture." },
  line: { label: "Line", key: "l", hint: "Drag from one end to the other." },
  ellipse: { label: "Ellipse", key: "o", hint: "Drag from corner to corner." },
  brush: { label: "Brush", key: "b", hint: "Paint the colours that you remember." },
  fill: { label: "Fill", key: "f", hint: "Press inside an outline, or on the background." },
  picker: { label: "Pick a colour", key: "i", hint: "Press a patch to take its colour." },
  eraser: { label: "Eraser", key: "e", hint: "Rub out lines, paint and marked areas." },
  select: { label: "Select", key: "v", hint: "Press a part, or drag a box around several." },
  unknown: { label: "Unknown area", key: "u", hint: "Drag a box where anything may be." },
  unwanted: {
    label: "Unwanted area",
    key: "x",
    hint: "Drag a box around something you drew that must not be there.",
  },
};

export type Tool = keyof typeof TOOLS;

export const tool = signal<Tool>("pen");
export const colour = signal("#3f86d4");
export const widths = { brush: signal(56), eraser: signal(32) };

export interface Scene {
  drawing: Drawing;
  selected: Mark[];
  /** What follows the pointer until it is lifted. */
  trail?: { tool: "brush" | "eraser" | "select"; path: Path };
}

const selection = signal<Mark[]>([]);

/** A change that is under way. It is shown, but not yet searched for. */
export const draft = signal<Scene | null>(null);

const settled = computed((): Scene => {
  const chosen = new Set(selection.value);
  return { drawing: drawing.value, selected: drawing.value.marks.filter((m) => chosen.has(m)) };
});

export const scene = computed(() => draft.value ?? settled.value);

export function settle({ drawing, selected }: Scene): void {
  batch(() => {
    commit(drawing);
    selection.value = selected;
    draft.value = null;
  });
}

export function take(next: Tool): void {
  tool.value = next;
  if (next !== "select") selection.value = [];
}

/** Lines have no colour, so choosing one means painting. */
export function takeColour(next: string): void {
  colour.value = next;
  if (tool.value !== "fill") take("brush");
}
