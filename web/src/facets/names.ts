/** The fields that are counted with every search. */

import { computed, effect, signal } from "@preact/signals";
import { get } from "../api/client";
import { remembered } from "../state/remembered";
import { status } from "../state/status";

/** With their titles in the panel. */
export const FACETS = {
  tag: "Tags",
  person: "People",
  country: "Countries",
  city: "Towns",
  creator: "Creators",
  camera: "Cameras",
  format: "Formats",
};

export const MOST_CHOSEN = 12;

export const chosenFacets = remembered<string[]>("facets", []);
/** The library's fields, once somebody has shown an interest in them. */
export const knownFields = signal<string[]>([]);

/** A chosen field may be unknown to this library, or hidden from this viewer. */
export const ownFacets = computed(() =>
  chosenFacets.value.filter((field) => knownFields.value.includes(field)),
);

export async function loadFields(): Promise<void> {
  knownFields.value = await get<string[]>("/fields").catch(() => knownFields.peek());
}

export function keepOwnFacetsCurrent(): void {
  const revision = computed(() => status.value?.revision);
  effect(() => {
    if (revision.value && chosenFacets.value.length) loadFields();
  });
}
