/** All that a link or a reload must bring back. The address's query string is its store. */

import { signal } from "@preact/signals";
import { type Palette, paletteOf, textsOf } from "../colour/palette";
import { type Matching, matchingOf, writeMatching } from "./matching";

export type Example = { type: "item"; id: number } | { type: "upload"; id: string };

const SORTS = ["best", "newest", "oldest"] as const;
export type Sort = (typeof SORTS)[number];

export interface Route {
  words: string;
  filters: string[];
  examples: Example[];
  /** The name under which the browser keeps the drawing. */
  drawing: string | null;
  /** Whether the drawing is open for editing. */
  canvas: boolean;
  palette: Palette;
  matching: Matching;
  sort: Sort;
  /** The item that is open in the viewer. */
  view: number | null;
}

export const HOME: Route = parse("");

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

/** Trying out switches and sliders leaves no trail in the browser's history. */
export function adjust(change: Partial<Matching>): void {
  go({ matching: { ...route.value.matching, ...change } }, { replace: true });
}

export function addressOf(change: Partial<Route>): string {
  const { words, filters, examples, drawing, canvas, palette, matching, sort, view } = {
    ...route.value,
    ...change,
  };
  const query = new URLSearchParams();
  if (words) query.set("q", words);
  for (const filter of filters) query.append("where", filter);
  for (const { type, id } of examples) query.append(type === "item" ? "like" : type, String(id));
  if (drawing) query.set(canvas ? "canvas" : "drawing", drawing);
  for (const text of textsOf(palette)) query.append("colour", text);
  writeMatching(query, matching);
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
    drawing: all("canvas")[0] ?? all("drawing")[0] ?? null,
    canvas: all("canvas").length > 0,
    palette: paletteOf(all("colour")),
    matching: matchingOf(query),
    sort: SORTS.find((sort) => sort === query.get("sort")) ?? "best",
    view: ids("view")[0] ?? null,
  };
}
