/** All that a link or a reload must bring back. The address's query string is its only store. */

import { signal } from "@preact/signals";

export type Example = { type: "item"; id: number } | { type: "upload"; id: string };

const SORTS = ["best", "newest", "oldest"] as const;
export type Sort = (typeof SORTS)[number];

export interface Route {
  words: string;
  filters: string[];
  examples: Example[];
  sort: Sort;
  /** The item that is open in the viewer. */
  view: number | null;
}

export const HOME: Route = { words: "", filters: [], examples: [], sort: "best", view: null };

export const route = signal(parse(location.search));

export function followHistory(): void {
  addEventListener("popstate", () => {
    route.value = parse(location.search);
  });
}

export function go(change: Partial<Route>, { replace = false } = {}): void {
  const target = addressOf(change);
  if (replace || target === addressOf({})) history.replaceState(history.state, "", target);
  else history.pushState({ cameFrom: addressOf({}) }, "", target);
  route.value = parse(location.search);
}

/** Like `go`, but by stepping back where that leads to the same place. */
export function goBackTo(change: Partial<Route>): void {
  if (history.state?.cameFrom === addressOf(change)) history.back();
  else go(change, { replace: true });
}

export function addressOf(change: Partial<Route>): string {
  const { words, filters, examples, sort, view } = { ...route.value, ...change };
  const query = new URLSearchParams();
  if (words) query.set("q", words);
  for (const filter of filters) query.append("where", filter);
  for (const { type, id } of examples) query.append(type === "item" ? "like" : type, String(id));
  if (sort !== HOME.sort) query.set("sort", sort);
  if (view !== null) query.set("view", String(view));
  return query.size ? `/?${query}` : "/";
}

function parse(search: string): Route {
  const query = new URLSearchParams(search);
  const all = (name: string) => [...new Set(query.getAll(name))].filter((text) => text.trim());
  const ids = (name: string) =>
    all(name)
      .filter((text) => /^\d{1,15}$/.test(text))
      .map(Number);
  return {
    words: query.get("q")?.trim() ?? "",
    filters: all("where"),
    examples: [
      ...ids("like").map((id) => ({ type: "item" as const, id })),
      ...all("upload").map((id) => ({ type: "upload" as const, id })),
    ],
    sort: SORTS.find((sort) => sort === query.get("sort")) ?? HOME.sort,
    view: ids("view")[0] ?? null,
  };
}
