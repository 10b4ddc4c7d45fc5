/** From the route to the search that the server is asked for. */

import type { DrawnPart, Hit, Part, SearchBody } from "../api/types";
import { heldByChip } from "../collecting/saved";
import { followed } from "../video/sequel";
import type { Method } from "./marks";
import type { Kind } from "./matching";
import { type Example, isShuffled, type Route } from "./route";

export const GOOD_SCORE = 0.5;
export const UNWANTED_WEIGHT = -0.5;
const SORT_FIELDS = { best: null, newest: "-date", oldest: "date" };

export const PART_NAMES: Record<string, string> = {
  example: "Example",
  sketch: "Lines",
  paint: "Paint",
  colour: "Colours",
  marks: "Feedback",
};

export const isGoodMatch = (hit: Hit): boolean => hit.score >= GOOD_SCORE;

/** Whether anything is asked for, by a query or by marks alone. */
export function isScored({ query, relevant, targets = {}, feedback }: SearchBody): boolean {
  const wantsSome = relevant?.length || Object.values(targets).some((to) => to >= GOOD_SCORE);
  return Boolean(query || (wantsSome && feedback !== "hide"));
}

/** Whether the hits come by score, which also brings the weak ones. */
export const isRanked = (search: SearchBody): boolean => isScored(search) && !search.sort;

export const keyOfExample = ({ type, id }: Example): string => type + id;

/** `part` is "words", "unwanted", "drawing", "colours" or the key of an example. */
export const weightOf = ({ weights }: Route, part: string): number =>
  weights[part] ?? (part === "unwanted" ? UNWANTED_WEIGHT : 1);

export function isOnlyDrawn({ query }: SearchBody): boolean {
  if (!query || typeof query === "string") return false;
  const parts = "parts" in query ? query.parts : [query];
  return parts.every(({ type }) => type === "sketch" || type === "paint");
}

export function searchFor(route: Route, drawn: DrawnPart[]): SearchBody {
  const { words, unwanted, filters, examples, palette, matching, sort } = route;
  const { tolerance, blank, using, fuse } = matching;
  const tuned = (kind: Kind) => ({ using: using[kind], fuse });
  const parts: Part[] = [
    ...examples.map(({ boxes, ...example }) => ({
      ...example,
      box: boxes,
      ...tuned("example"),
      weight: weightOf(route, keyOfExample(example)),
    })),
    ...drawn.map((part) => ({
      ...part,
      ...tuned(part.type),
      ...tolerance,
      blank,
      weight: part.weight * weightOf(route, "drawing"),
    })),
  ];
  const shares = Object.entries(palette).map(([colour, percent]) => [colour, percent / 100]);
  if (shares.length)
    parts.push({
      type: "colour",
      palette: Object.fromEntries(shares),
      ...tuned("colour"),
      weight: weightOf(route, "colours"),
    });
  const feedback = methodFor(route, parts.length > 0);
  for (const [part, text] of Object.entries({ words, unwanted }))
    if (text) parts.push({ type: "text", text, weight: weightOf(route, part) });
  const { query: saved, ...savedOptions } = heldByChip(route);
  if (saved) parts.push({ ...saved, weight: weightOf(route, "saved") });
  return {
    ...savedOptions,
    query: followed(parts.length > 1 ? { type: "sum", parts, weight: 1 } : parts[0], route.sequel),
    where: filters.length > 1 ? filters.map((filter) => `(${filter})`).join(" ") : filters[0],
    sort: isShuffled(sort) ? sort : (SORT_FIELDS[sort] ?? savedOptions.sort),
    relevant: route.relevant,
    irrelevant: route.irrelevant,
    targets: route.targets.length ? Object.fromEntries(route.targets) : undefined,
    feedback,
    diverse: (route.diverse && sort === "best") || undefined,
    exact: route.exact || savedOptions.exact,
    group: route.group || undefined,
  };
}

/** Dragging on the spiral refits descriptors' weights, which only visual parts have. */
function methodFor({ feedback, targets }: Route, isVisual: boolean): Method | undefined {
  const method = feedback ?? (targets.length ? "reweigh" : undefined);
  return method === "reweigh" && !isVisual ? undefined : method;
}

/** The kinds of part in the search whose descriptors can be chosen. */
export function kindsIn({ examples, palette }: Route, drawn: DrawnPart[]): Kind[] {
  const kinds = new Set<Kind>(drawn.map((part) => part.type));
  if (examples.length) kinds.add("example");
  if (Object.keys(palette).length) kinds.add("colour");
  return [...kinds];
}

export const quoted = (text: string): string => `"${text.replace(/["“”„\\]/g, "\\$&")}"`;

/** The filter for exactly this value of a text field. */
export const equalTo = (field: string, value: string): string => `${field}:=${quoted(value)}`;
