/** Saved searches, and how one becomes a route. */

import { signal } from "@preact/signals";
import { may } from "../accounts/account";
import type { Part, SearchBody } from "../api/types";
import { METHODS } from "../state/marks";
import { HOME, isShuffled, type Route, type Sort } from "../state/route";
import { type SavedSearch, searchApi } from "./requests";

const SORTS: Record<string, Sort> = { "-date": "newest", date: "oldest" };

export const savedSearches = signal<SavedSearch[] | null>(null);

export async function loadSavedSearches(): Promise<void> {
  if (!may.value.edit) savedSearches.value = [];
  else savedSearches.value = await searchApi.list().catch(() => savedSearches.value);
}

export const savedIn = ({ saved }: Route): SavedSearch | undefined =>
  savedSearches.value?.find(({ id }) => id === saved);

/** Words, filters and marks return to their controls. What has no control stays in one chip. */
export function routeOfSaved({ id, request }: SavedSearch): Route {
  const { query, where, sort, relevant = [], irrelevant = [], targets = {} } = request;
  const words = typeof query === "object" && query?.type === "text" ? query.text : "";
  const known = isShuffled(sort) ? sort : SORTS[sort ?? ""];
  const hasMore = (query && !words) || (sort && !known) || request.exact || "min_score" in request;
  return {
    ...HOME,
    saved: hasMore ? id : null,
    words: hasMore ? "" : words,
    filters: where ? [where] : [],
    sort: known ?? "best",
    relevant,
    irrelevant,
    targets: Object.entries(targets).map(([id, score]) => [Number(id), score]),
    feedback: METHODS.find((method) => method === request.feedback) ?? null,
    diverse: request.diverse ?? false,
    group: request.group ?? false,
  };
}

/** What the chip of a saved search adds to the route's search. */
export function heldByChip(route: Route): Omit<SearchBody, "query"> & { query?: Part } {
  const { query, min_score, exact, sort } = savedIn(route)?.request ?? {};
  const hasControl = !sort || isShuffled(sort) || sort in SORTS;
  return { query: query as Part | undefined, min_score, exact, sort: hasControl ? null : sort };
}
