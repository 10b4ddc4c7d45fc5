/** The pictures that have been set aside, in the order that they will be exported. */

import { signal } from "@preact/signals";

export const selection = signal<number[]>([]);

export function select(ids: number[]): void {
  selection.value = [...new Set([...selection.value, ...ids])];
}

/** Whether the click or key on a picture was meant for the selection, which has then changed. */
export function selects(_event: MouseEvent | KeyboardEvent, _id: number): boolean {
  return false;
}
