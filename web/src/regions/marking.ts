/** The boxes that are being drawn in the viewer. */

import { signal } from "@preact/signals";
import type { Item } from "../api/types";
import { type Box, go, HOME, route } from "../state/route";

/** Null while the lasso is put away. */
export const marked = signal<Box[] | null>(null);

/** While the lasso marks one box for something else: what to do when that box is in place. */
export const borrower = signal<(() => void) | null>(null);

/** Returns how to give it back. `onEnd` is called if it is put away first. */
export function borrowLasso(onPlaced: () => void, onEnd: () => void): () => void {
  borrower.value = onPlaced;
  marked.value = [];
  const unsubscribe = marked.subscribe((boxes) => boxes || onEnd());
  return () => {
    unsubscribe();
    borrower.value = null;
    stopMarking();
  };
}

/** It starts from the boxes of the present search, so that they can be corrected. */
export function startMarking(item: Item): void {
  marked.value = exampleOf(item)?.boxes ?? [];
}

export function stopMarking(): void {
  marked.value = null;
}

/** A correction keeps the rest of the search. A new detail starts a new one. */
export function searchMarked(item: Item): void {
  const [boxes, corrected] = [marked.value, exampleOf(item)];
  if (!boxes?.length) return;
  if (borrower.value) {
    borrower.value();
    return;
  }
  stopMarking();
  const example = { type: "item" as const, id: item.id, boxes };
  const examples = route.value.examples.map((other) => (other === corrected ? example : other));
  go(corrected ? { examples, view: null } : { ...HOME, examples: [example] });
}

const exampleOf = (item: Item) =>
  route.value.examples.find(({ type, id, boxes }) => type === "item" && id === item.id && boxes);
