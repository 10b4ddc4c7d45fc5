/** From the route to the search that the server is asked for. */

import type { Hit, Part, SearchBody } from "../api/types";
import type { Route } from "./route";

const GOOD_SCORE = 0.5;
const SORT_FIELDS = { best: null, newest: "-date", oldest: "date" };

export const isGoodMatch = (hit: Hit): boolean => hit.score >= GOOD_SCORE;

/** Whether the hits come by score, which also brings the weak ones. */
export const isRanked = (search: SearchBody): boolean => Boolean(search.query && !search.sort);

export function searchFor({ words, filters, examples, sort }: Route): SearchBody {
  const parts: Part[] = examples.map((example) => ({ ...example, weight: 1 }));
  if (words) parts.push({ type: "text", text: words, weight: 1 });
  return {
    query: parts.length > 1 ? { type: "sum", parts, weight: 1 } : parts[0],
    where: filters.length > 1 ? filters.map((filter) => `(${filter})`).join(" ") : filters[0],
    sort: SORT_FIELDS[sort],
  };
}

/** The filter for exactly this value of a text field. */
export const equalTo = (field: string, value: string): string =>
  `${field}:="${value.replace(/["“”„\\]/g, "\\$&")}"`;
