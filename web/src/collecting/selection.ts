/** The pictures that have been set aside, in the order that they will be exported. */

import { computed } from "@preact/signals";
import { may } from "../accounts/account";
import { remembered } from "../state/remembered";
import { found, search } from "../state/results";
import { route } from "../state/route";
import { status } from "../state/status";
import { number } from "../ui/format";
import { isPlainKey, itemWithKeyboard } from "../ui/keys";
import { say, sayFailure } from "../ui/overlays";
import { idsOf } from "./requests";

const MOST_SELECTED = 100_000;

// By library, since another may be served at this address tomorrow, with the same ids.
const selections = remembered<Record<string, number[]>>("selections", {});
const library = computed(() => status.value?.library ?? "");
const selected = computed(() => new Set(selection.value));

export const selection = computed(() => (may.value.edit && selections.value[library.value]) || []);
export const isSelected = (id: number): boolean => selected.value.has(id);

/** Where a range starts. */
let anchor: number | null = null;

export function setSelection(ids: number[]): void {
  if (!may.value.edit) return;
  if (ids.length > MOST_SELECTED) say(`A selection holds the first ${number(MOST_SELECTED)}.`);
  selections.value = { ...selections.value, [library.value]: ids.slice(0, MOST_SELECTED) };
}

export function select(ids: number[]): void {
  setSelection([...new Set([...selection.value, ...ids])]);
}

export function deselect(ids: number[]): void {
  const leaving = new Set(ids);
  setSelection(selection.value.filter((id) => !leaving.has(id)));
}

export function clearSelection(): void {
  const before = selection.value;
  setSelection([]);
  say("The selection was cleared.", { label: "Undo", run: () => select(before) });
}

export function selectAll(): void {
  idsOf({ search: search.value }).then(
    (ids) => (ids.length ? select(ids) : say("There are no good matches to select.")),
    sayFailure,
  );
}

/** With `asRange`, all results from the last one that was toggled take its state. */
export function toggle(id: number, asRange = false): void {
  const ids = found.value?.hits.map((hit) => hit.id) ?? [];
  const [from, to] = [ids.indexOf(anchor ?? 0), ids.indexOf(id)];
  if (asRange && anchor !== null && from >= 0 && to >= 0) {
    const range = from <= to ? ids.slice(from, to + 1) : ids.slice(to, from + 1).reverse();
    (isSelected(anchor) ? select : deselect)(range);
  } else (isSelected(id) ? deselect : select)([id]);
  anchor = id;
}

/** Whether the click or key on a picture was meant for the selection, which has then changed. */
export function selects(event: MouseEvent | KeyboardEvent, id: number): boolean {
  if (!may.value.edit) return false;
  const isCommand = event.ctrlKey || event.metaKey;
  if (!("key" in event) || event.key === " ") {
    const isMeant = "key" in event || isCommand || event.shiftKey;
    if (isMeant) toggle(id, event.shiftKey);
    return isMeant;
  }
  if (event.shiftKey && /^(Arrow|Page|Home|End)/.test(event.key)) extendFrom(id);
  // While the canvas is open, this shortcut is its own.
  const wantsAll = isCommand && event.key.toLowerCase() === "a" && !route.value.canvas;
  if (wantsAll) selectAll();
  return wantsAll;
}

/** X selects the picture in the viewer, or the one that has the keyboard in any view. */
export function listenForSelecting(): void {
  addEventListener("keydown", (event) => {
    const id = route.value.view ?? itemWithKeyboard();
    const isFree = route.value.view !== null || !route.value.canvas;
    if (id && isFree && event.key === "x" && !event.repeat && isPlainKey(event)) toggle(id);
  });
}

/** The key goes on to the grid, and the range ends wherever that moves the keyboard to. */
function extendFrom(id: number): void {
  select([id]);
  requestAnimationFrame(() => {
    anchor = id;
    toggle(itemWithKeyboard() || id, true);
  });
}
