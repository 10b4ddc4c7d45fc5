/** The one item that all panels are about. */

import { computed, effect, signal } from "@preact/signals";
import { api } from "../api/client";
import { Task } from "../api/task";
import type { Hit, Item } from "../api/types";
import { found } from "./results";
import { route } from "./route";

const id = computed(() => route.value.view ?? route.value.focus);
const hit = computed(() => found.value?.hits.find((hit) => hit.id === id.value));
const loaded = signal<Item | null>(null);

export const loadingFocus = new Task();

export const focused = computed(
  (): Hit | Item | null => hit.value ?? (loaded.value?.id === id.value ? loaded.value : null),
);

/** A link or a neighbour can name an item that is not among the hits. */
export function keepFocusLoaded(): void {
  effect(() => {
    const wanted = id.value;
    if (wanted === null || hit.value) return;
    loadingFocus.run(async (signal) => {
      loaded.value = await api.item(wanted, signal);
    });
  });
}
