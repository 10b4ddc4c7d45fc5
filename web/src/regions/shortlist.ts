import type { Part, SearchBody } from "../api/types";

/** The same search without the slow check of its details, or null if it has none. */
export function shortlistOf(search: SearchBody): SearchBody | null {
  const { query } = search;
  if (!query || typeof query === "string") return null;
  const quick = unverified(query);
  return JSON.stringify(quick) === JSON.stringify(query) ? null : { ...search, query: quick };
}

function unverified(part: Part): Part {
  if ("parts" in part) return { ...part, parts: part.parts.map(unverified) };
  return "box" in part && part.box ? { ...part, verify: false } : part;
}
