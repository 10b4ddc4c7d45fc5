/** All that a link or a reload must bring back. The address's query string is its store. */

import { batch, signal } from "@preact/signals";
import { type Palette, paletteOf, textsOf } from "../colour/palette";
import { type Sequel, sequelOf, writeSequel } from "../video/sequel";
import { isId, type Marks, METHODS, type Method, marksOf, pairsOf, writeMarks } from "./marks";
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
type Shuffled = `random:${number}`;
export type Sort = (typeof SORTS)[number] | Shuffled;

export function isShuffled(sort: string | null | undefined): sort is Shuffled {
  return /^random:\d{1,15}$/.test(sort ?? "");
}

export interface Route extends Marks {
  words: string;
  /** Words for what the pictures should not show. */
  unwanted: string;
  filters: string[];
  examples: Example[];
  /** A saved search whose query is a part of this one. */
  saved: number | null;
  /** The name under which the browser keeps the drawing. */
  drawing: string | null;
  /** Whether the drawing is open for editing. */
  canvas: boolean;
  palette: Palette;
  matching: Matching;
  sort: Sort;
  /** Of the query's parts, where it is not the usual one. Below 0, a part is unwanted. */
  weights: Record<string, number>;
  /** How to learn from the marks; null is the way that suits them. */
  feedback: Method | null;
  diverse: boolean;
  /** Whether every picture that passes the filters is checked for a detail. */
  exact: boolean;
  /** What must follow in the same video. */
  sequel: Sequel | null;
  /** Whether each video or document is one hit. */
  group: boolean;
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

/** Names the present step of the browser's history. */
export const step = signal<number>(history.state?.step ?? Date.now());

export function followHistory(): void {
  history.replaceState({ ...history.state, step: step.value }, "");
  addEventListener("popstate", readAddress);
}

function readAddress(): void {
  batch(() => {
    route.value = parse(location.search);
    step.value = history.state?.step ?? Date.now();
  });
}

export function go(change: Partial<Route>, { replace = false } = {}): void {
  const target = addressOf(change);
  if (replace || target === addressOf({})) history.replaceState(history.state, "", target);
  else history.pushState({ cameFrom: addressOf({}), step: Date.now() }, "", target);
  readAddress();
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

export const seeksDetail = ({ examples }: Route): boolean => examples.some(({ boxes }) => boxes);

export function addressOf(change: Partial<Route>): string {
  const target = { ...route.value, ...change };
  const { words, filters, examples, drawing, canvas, palette, matching, sort } = target;
  const { unwanted, weights, feedback, diverse, show, at, focus, view } = target;
  const query = new URLSearchParams();
  if (words) query.set("q", words);
  if (unwanted) query.set("not", unwanted);
  for (const filter of filters) query.append("where", filter);
  for (const { type, id, boxes = [] } of examples)
    query.append(type === "item" ? "like" : type, [id, ...boxes.flat()].join("_"));
  if (target.saved !== null) query.set("saved", String(target.saved));
  if (drawing) query.set(canvas ? "canvas" : "drawing", drawing);
  for (const text of textsOf(palette)) query.append("colour", text);
  writeMatching(query, matching);
  if (sort !== HOME.sort) query.set("sort", sort);
  for (const pair of Object.entries(weights)) query.append("weight", pair.join("_"));
  writeMarks(query, target);
  if (feedback) query.set("feedback", feedback);
  if (diverse) query.set("diverse", "1");
  if (target.exact && seeksDetail(target)) query.set("exact", "1");
  writeSequel(query, target.sequel);
  if (target.group) query.set("group", "1");
  if (show !== HOME.show) query.set("show", show);
  if (at) query.set("at", at);
  if (focus !== null) query.set("focus", String(focus));
  if (view !== null) query.set("view", String(view));
  return query.size ? `/?${query}` : "/";
}

function parse(search: string): Route {
  const query = new URLSearchParams(search);
  const all = (name: string) => [...new Set(query.getAll(name))].filter((text) => text.trim());
  const ids = (name: string) => all(name).filter(isId).map(Number);
  return {
    words: query.get("q")?.trim() ?? "",
    unwanted: query.get("not")?.trim() ?? "",
    filters: all("where"),
    examples: [
      ...all("like")
        .map(withBoxes)
        .filter(({ id }) => isId(id))
        .map((example) => ({ ...example, type: "item" as const, id: Number(example.id) })),
      ...all("upload").map((text) => ({ ...withBoxes(text), type: "upload" as const })),
    ],
    saved: ids("saved")[0] ?? null,
    drawing: all("canvas")[0] ?? all("drawing")[0] ?? null,
    canvas: all("canvas").length > 0,
    palette: paletteOf(all("colour")),
    matching: matchingOf(query),
    sort:
      all("sort").find(isShuffled) ?? SORTS.find((sort) => sort === query.get("sort")) ?? "best",
    weights: Object.fromEntries(pairsOf(query, "weight")),
    ...marksOf(query),
    feedback: METHODS.find((name) => name === query.get("feedback")) ?? null,
    diverse: query.get("diverse") === "1",
    exact: query.get("exact") === "1",
    sequel: sequelOf(query),
    group: query.get("group") === "1",
    show: VIEWS.find((name) => name === query.get("show")) ?? "grid",
    at: query.get("at") ?? "",
    focus: ids("focus")[0] ?? null,
    view: ids("view")[0] ?? null,
  };
}

function withBoxes(text: string): { id: string; boxes?: Box[] } {
  const [id = "", ...sides] = text.split("_");
  const boxes: Box[] = [];
  while (sides.length >= 4) boxes.push(sides.splice(0, 4).map(Number) as Box);
  return boxes.length ? { id, boxes } : { id };
}
