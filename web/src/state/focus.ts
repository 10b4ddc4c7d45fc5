/** The one item that all panels are about. */

import { computed, effect, signal } from "@preact/signals";
import { api } from "../api/client";
import { Task } from "../api/task";
import type { Hit, Item } from "../api/types";
import { media } from "../ui/media";
import { found, updateHit } from "./results";
import { go, route } from "./route";

const id = computed(() => route.value.view ?? route.value.focus);
const hit = computed(() => found.value?.hits.find((hit) => hit.id === id.value));
const loaded = signal<Item | null>(null);

const isWide = media("(width >= 64rem)");
const isVeryWide = media("(width >= 80rem)"); // for a list, a map and the panel

export const loadingFocus = new Task();

export const focused = computed(
  (): Hit | Item | null => hit.value ?? (loaded.value?.id === id.value ? loaded.value : null),
);

/** A link or a neighbour can name an item that is not among the hits. */
export function keepFocusLoaded(): void {
  effect(() => {
    const wanted = id.value;
    if (hit.value) loaded.value = hit.value; // an edit or a mark may take it out of the hits
    if (wanted === null || loaded.peek()?.id === wanted) return loadingFocus.cancel();
    loadingFocus.run(async (signal) => {
      loaded.value = await api.item(wanted, signal);
    });
  });
}

/** Show an edit at once, ahead of the next refresh. */
export function showEdited(item: Item): void {
  if (item.id === id.value) loaded.value = item; // the focus may have moved on meanwhile
  updateHit(item);
}

/** Whether the panel stands beside the results. Otherwise it is a bar below them. */
export const hasRoomForPanel = computed(
  () => (route.value.show === "geotag" ? isVeryWide : isWide).value && !route.value.canvas,
);

/** A click puts a picture in focus. Another opens it. */
export function pick(id: number): void {
  if (route.value.focus === id) go({ view: id });
  else go({ focus: id });
  // The first click may move the picture, so that the second lands on something else.
  function finishDoubleClick(second: MouseEvent) {
    if (second.detail !== 2) return;
    second.preventDefault();
    second.stopPropagation();
    go({ view: id });
  }
  addEventListener("click", finishDoubleClick, { capture: true, once: true });
}
