/** From the route to the search that the server is asked for. */

import type { DrawnPart, Hit, Part, SearchBody } from "../api/types";
import type { Kind } from "./matching";
import type { Route } from "./route";

const GOOD_SCORE = 0.5;
const SORT_FIELDS = { best: null, newest: "-date", oldest: "date" };

export const PART_NAMES: Record<string, string> = {
  text: "Words",
  example: "Example",
  sketch: "Lines",
  paint: "Paint",
  colour: "Colours",
};

export const isGoodMatch = (hit: Hit): boolean => hit.score >= GOOD_SCORE;

/** Whether the hits come by score, which also brings the weak ones. */
export const isRanked = (search: SearchBody): boolean => Boolean(search.query && !search.sort);

export function isOnlyDrawn({ query }: SearchBody): boolean {
  if (!query || typeof query === "string") return false;
  const parts = "parts" in query ? query.parts : [query];
  return parts.every(({ type }) => type === "sketch" || type === "paint");
}

export function searchFor(route: Route, drawn: DrawnPart[]): SearchBody {
  const { words, filters, examples, palette, matching, sort } = route;
  const { tolerance, blank, using, fuse } = matching;
  const tuned = (kind: Kind) => ({ using: using[kind], fuse });
  const parts: Part[] = [
    ...examples.map(({ boxes, ...example }) => ({
      ...example,
      box: boxes,
      ...tuned("example"),
      weight: 1,
    })),
    ...drawn.map((part) => ({ ...part, ...tuned(part.type), ...tolerance, blank })),
  ];
  const shares = Object.entries(palette).map(([colour, percent]) => [colour, percent / 100]);
  if (shares.length)
    parts.push({
      type: "colour",
      palette: Object.fromEntries(shares),
      ...tuned("colour"),
      weight: 1,
    });
  if (words) parts.push({ type: "text", text: words, weight: 1 });
  return {
    query: parts.length > 1 ? { type: "sum", parts, weight: 1 } : parts[0],
    where: filters.length > 1 ? filters.map((filter) => `(${filter})`).join(" ") : filters[0],
    sort: SORT_FIELDS[sort],
    relevant: route.relevant,
    irrelevant: route.irrelevant,
  };
}

/** The kinds of part in the search whose descriptors can be chosen. */
export function kindsIn({ examples, palette }: Route, drawn: DrawnPart[]): Kind[] {
  const kinds = new Set<Kind>(drawn.map((part) => part.type));
  if (examples.length) kinds.add("example");
  if (Object.keys(palette).length) kinds.add("colour");
  return [...kinds];
}

/** The filter for exactly this value of a text field. */
export const equalTo = (field: string, value: string): string =>
  `${field}:="${value.replace(/["“”„\\]/g, "\\$&")}"`;
