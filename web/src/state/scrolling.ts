/** How far the results were scrolled at each step of the browser's history. */

import { keepInTab, recallInTab } from "./session";

const STORAGE_KEY = "places";
const MOST_STORED = 20;

/** A picture and where it stood, which means the same at any width. */
export interface Place {
  /** The search, as JSON. */
  search: string;
  /** Null at the very top, where new pictures should come into view. */
  id: number | null;
  rank: number;
  /** In pixels below the top of the viewport. */
  offset: number;
}

const places = new Map<number, Place>(recall());
let latest: Place | undefined;

/** A new step has no place of its own, and goes on from the latest if the search is the same. */
export const placeIn = (search: string, step: number): Place =>
  [places.get(step), latest].find((place) => place?.search === search) ?? topOf(search);

export const topOf = (search: string): Place => ({ search, id: null, rank: 0, offset: 0 });

/** `step` is null while the results on screen belong to a step that has been left. */
export function rememberPlace(place: Place, step: number | null): void {
  latest = place;
  if (step !== null) places.set(step, place);
}

export function keepPlacesOverReload(): void {
  addEventListener("pagehide", () => {
    keepInTab(STORAGE_KEY, JSON.stringify([...places].slice(-MOST_STORED)));
  });
}

function recall(): [number, Place][] {
  try {
    return JSON.parse(recallInTab(STORAGE_KEY) ?? "[]");
  } catch {
    return [];
  }
}
