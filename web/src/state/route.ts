/** All that a link or a reload must bring back. The address's query string is its store. */

import { signal } from "@preact/signals";
import { type Palette, paletteOf, textsOf } from "../colour/palette";
import { type Matching, matchingOf, writeMatching } from "./matching";

/** x, y, width and height, in pixels of the upright picture. */
export type Box = [number, number, number, number];

/** Without boxes, the whole picture is the example. */
export type Example = ({ type: "item"; id: number } | { type: "upload"; id: string }) & {
  boxes?: Box[];
};

const VIEWS = [
  "grid",
  "layout",
  "spiral",
  "network",
  "overview",
  "map",
  "duplicates",
  "geotag",
  "labels",
] as const;
export type ViewName = (typeof VIEWS)[number];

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
  relevant: number[];
  irrelevant: number[];
  /** What fills the middle of the window. */
  show: ViewName;
  /** That view's own state, such as the middle of the map. */
  at: string;
  /** The one item that all panels are about. */
  focus: number | null;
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
  const target = { ...route.value, ...change };
  const { words, filters, examples, drawing, canvas, palette, matching, sort } = target;
  const { relevant, irrelevant, show, at, focus, view } = target;
  const query = new URLSearchParams();
  if (words) query.set("q", words);
  for (const filter of filters) query.append("where", filter);
  for (const { type, id, boxes = [] } of examples)
    query.append(type === "item" ? "like" : type, [id, ...boxes.flat()].join("_"));
  if (drawing) query.set(canvas ? "canvas" : "drawing", drawing);
  for (const text of textsOf(palette)) query.append("colour", text);
  writeMatching(query, matching);
  if (sort !== HOME.sort) query.set("sort", sort);
  if (relevant.length) query.set("relevant", relevant.join("_"));
  if (irrelevant.length) query.set("irrelevant", irrelevant.join("_"));
  if (show !== HOME.show) query.set("show", show);
  if (at) query.set("at", at);
  if (focus !== null) query.set("focus", String(focus));
  if (view !== null) query.set("view", String(view));
  return query.size ? `/?${query}` : "/";
}

function parse(search: string): Route {
  const query = new URLSearchParams(search);
  const all = (name: string) => [...new Set(query.getAll(name))].filter((text) => text.trim());
  const ids = (name: string) =>
    all(name)
      .flatMap((text) => text.split("_"))
      .filter(isId)
      .map(Number);
  return {
    words: query.get("q")?.trim() ?? "",
    filters: all("where"),
    examples: [
      ...all("like")
        .map(withBoxes)
        .filter(({ id }) => isId(id))
        .map((example) => ({ ...example, type: "item" as const, id: Number(example.id) })),
      ...all("upload").map((text) => ({ ...withBoxes(text), type: "upload" as const })),
    ],
    drawing: all("canvas")[0] ?? all("drawing")[0] ?? null,
    canvas: all("canvas").length > 0,
    palette: paletteOf(all("colour")),
    matching: matchingOf(query),
    sort: SORTS.find((sort) => sort === query.get("sort")) ?? "best",
    relevant: ids("relevant"),
    irrelevant: ids("irrelevant"),
    show: VIEWS.find((name) => name === query.get("show")) ?? "grid",
    at: query.get("at") ?? "",
    focus: ids("focus")[0] ?? null,
    view: ids("view")[0] ?? null,
  };
}

function isId(text: string): boolean {
  return /^\d{1,15}$/.test(text);
}

function withBoxes(text: string): { id: string; boxes?: Box[] } {
  const [id = "", ...sides] = text.split("_");
  const boxes: Box[] = [];
  while (sides.length >= 4) boxes.push(sides.splice(0, 4).map(Number) as Box);
  return boxes.length ? { id, boxes } : { id };
}
