/** The hits for the route's search: as many as have been scrolled to, and never stale for long. */

import { computed, effect, signal, untracked } from "@preact/signals";
import { may } from "../accounts/account";
import { address, api, ServerGone } from "../api/client";
import { Task } from "../api/task";
import type { Hit, Item, SearchBody, SearchResult } from "../api/types";
import { wantsAnything } from "../drawing/parts";
import { FACETS, ownFacets } from "../facets/names";
import { searchInSteps } from "../regions/shortlist";
import { drawing, drawnParts } from "./drawing";
import { isOnlyDrawn, isRanked, searchFor } from "./query";
import { route, step } from "./route";
import { placeIn } from "./scrolling";
import { isIndexing, isServerGone, status } from "./status";

const PAGE_SIZE = 120;
// Pages grow with the list, so that laying it out after each costs only a few times the last.
const GROWTH = 0.25;
const SHORTEST_REST_MS = 2000;
// A refresh is followed by a rest of this many times its length, which leaves indexing the CPU.
const REST_FACTOR = 10;
const FIRST_SCREEN = 30; // pictures, roughly
const LONGEST_PRELOAD_MS = 200;

/** That the server gives at once. */
const mostHits = () => (may.value.edit ? 100_000 : 10_000);

export interface Found extends SearchResult {
  /** The same object for as long as the search is the same. */
  search: SearchBody;
  searchText: string;
  nextOffset: number;
  /** Nothing is asked for but what is unwanted. */
  isLeastAlike: boolean;
  /** The hits look like the detail that is searched for, but are not yet checked. */
  isShortlist?: boolean;
}

/** The last search's hits stay until the next one's arrive, so that nothing flashes. */
export const found = signal<Found | null>(null);
export const searching = new Task();
/** How often a search has been run again, as after a change in the library. Other requests follow. */
export const reruns = signal(0);

export const searchText = computed(() => JSON.stringify(searchFor(route.value, drawnParts.value)));
export const search = computed((): SearchBody => JSON.parse(searchText.value));

const libraryState = computed(() => {
  if (!status.value) return null;
  const { revision, model, undescribed, progress } = status.value;
  // Sound and motion are not counted as undescribed, so their progress has to tell.
  return `${revision} ${model} ${undescribed} ${progress?.done} ${isIndexing(status.value)}`;
});
const stateWhenSearched = signal<string | null>(null);
const isResting = signal(false);
const isRefreshDue = computed(
  () =>
    libraryState.value !== stateWhenSearched.value &&
    !searching.isRunning.value &&
    !isResting.value,
);

export function keepResultsCurrent(): void {
  computed(() => searchText.value + ownFacets.value).subscribe(() => untracked(refresh));
  searching.error.subscribe((error) => {
    if (error instanceof ServerGone) isServerGone.value = true;
  });
  effect(() => {
    if (isServerGone.value)
      stateWhenSearched.value = null; // so that its return is a change
    else if (isRefreshDue.value) untracked(refreshAndRest);
  });
}

/** Fetch from the top, as far down as this search has been scrolled. */
export function refresh(): Promise<void> {
  const [asked, text] = [search.value, searchText.value];
  const depth = placeIn(text, step.value).rank + PAGE_SIZE;
  const before = found.value?.search === asked ? found.value : null;
  const isLeastAlike = isRanked(asked) && isOnlyDrawn(asked) && !wantsAnything(drawing.value);
  stateWhenSearched.value = libraryState.value;
  return searching.run(async (signal) => {
    const k = Math.min(before?.nextOffset ?? depth, mostHits());
    const known = { search: asked, searchText: text, nextOffset: k, isLeastAlike };
    const body = { ...asked, k, facets: [...Object.keys(FACETS), ...ownFacets.value] };
    const result = await searchInSteps(body, signal, (shortlist) => {
      if (!before) found.value = { ...shortlist, ...known, isShortlist: true };
    });
    let fresh: Found = { ...result, ...known };
    // New pictures may have pushed those on screen past the end of what was fetched.
    const growth = before && k > PAGE_SIZE ? result.total - before.total : 0;
    if (growth > 0) fresh = await extended(fresh, Math.min(growth, mostHits()), signal);
    if (route.value.canvas) await preload(fresh.hits.slice(0, FIRST_SCREEN));
    if (signal.aborted) return;
    found.value = fresh;
    if (before) reruns.value++;
  });
}

export function loadMore(): void {
  const current = found.value;
  if (current?.search !== search.value || current.nextOffset >= current.total) return;
  if (searching.isRunning.value || searching.error.value) return;
  searching.run(async (signal) => {
    const k = Math.max(PAGE_SIZE, Math.round(GROWTH * current.nextOffset));
    found.value = await extended(current, Math.min(k, mostHits()), signal);
  });
}

/** Show an edit at once, ahead of the next refresh. */
export function updateHit(item: Item): void {
  if (!found.value) return;
  const hits = found.value.hits.map((hit) => (hit.id === item.id ? { ...hit, ...item } : hit));
  found.value = { ...found.value, hits };
}

async function refreshAndRest(): Promise<void> {
  isResting.value = true;
  const start = performance.now();
  await refresh();
  const rest = Math.max(SHORTEST_REST_MS, REST_FACTOR * (performance.now() - start));
  setTimeout(() => {
    isResting.value = false;
  }, rest);
}

/** Results change with every stroke, and would blink if their tiles came before their pictures. */
function preload(hits: Hit[]): Promise<unknown> {
  const decoded = hits.map((hit) =>
    Object.assign(new Image(), { src: address.preview(hit) }).decode(),
  );
  const impatience = new Promise((resolve) => setTimeout(resolve, LONGEST_PRELOAD_MS));
  return Promise.race([Promise.allSettled(decoded), impatience]);
}

async function extended(current: Found, k: number, signal: AbortSignal): Promise<Found> {
  const offset = current.nextOffset;
  const { hits, total } = await api.search({ ...current.search, k, offset }, signal);
  return { ...current, hits: joined(current.hits, hits), total, nextOffset: offset + k };
}

/** Pages overlap when the library changes between them. */
function joined(hits: Hit[], page: Hit[]): Hit[] {
  const known = new Set(hits.map((hit) => hit.id));
  return hits.concat(page.filter((hit) => !known.has(hit.id)));
}
