/** A search for a detail can take seconds the first time, so its shortlist is shown meanwhile. */

import { api } from "../api/client";
import type { Part, SearchBody, SearchResult } from "../api/types";

const PATIENCE_MS = 250; // an answer that is this quick needs nothing before it

export async function searchInSteps(
  search: SearchBody,
  signal: AbortSignal,
  showShortlist: (shortlist: SearchResult) => void,
): Promise<SearchResult> {
  const { query } = search;
  const quick = query && typeof query !== "string" ? unverified(query) : query;
  if (JSON.stringify(quick) === JSON.stringify(query)) return api.search(search, signal);
  const shortlist = await api.search({ ...search, query: quick }, signal);
  const timer = setTimeout(() => signal.aborted || showShortlist(shortlist), PATIENCE_MS);
  return api.search(search, signal).finally(() => clearTimeout(timer));
}

function unverified(part: Part): Part {
  if ("parts" in part) return { ...part, parts: part.parts.map(unverified) };
  if (part.type === "then") return { ...part, first: unverified(part.first) };
  return "box" in part && part.box ? { ...part, verify: false } : part;
}
