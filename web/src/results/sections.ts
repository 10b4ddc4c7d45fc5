/** The headings that divide the grid. */

import { textOf } from "../api/fields";
import type { Hit } from "../api/types";
import type { Section } from "../grid/layout";
import { isGoodMatch } from "../state/query";

const NO_DATE = "No date";
const FEWEST_IN_SECTION = 8;

export const byMatch = (hits: Hit[]): Section[] =>
  runsOf(hits, (hit) => (isGoodMatch(hit) ? null : "Weaker matches"));

/** A year with few pictures joins the next, or the grid would be mostly headings and gaps. */
export function byYear(hits: Hit[]): Section[] {
  const sections: Section[] = [];
  let firstYear: string | null = null;
  const years = runsOf(hits, yearOf);
  // A year that comes back tells of another order, such as an album's own.
  if (new Set(years.map(({ heading }) => heading)).size < years.length)
    return [{ heading: null, hits }];
  for (const year of years) {
    const last = sections.at(-1);
    if (last && last.hits.length < FEWEST_IN_SECTION && year.heading !== NO_DATE) {
      last.heading = `${firstYear} – ${year.heading}`;
      last.hits = last.hits.concat(year.hits);
    } else {
      firstYear = year.heading;
      sections.push(year);
    }
  }
  return sections;
}

function yearOf(hit: Hit): string {
  const date = textOf(hit, "date");
  return /\d{4}/.exec(date)?.[0] ?? (date || NO_DATE);
}

function runsOf(hits: Hit[], headingOf: (hit: Hit) => string | null): Section[] {
  const runs: Section[] = [];
  for (const hit of hits) {
    const [last, heading] = [runs.at(-1), headingOf(hit)];
    if (last?.heading === heading) last.hits.push(hit);
    else runs.push({ heading, hits: [hit] });
  }
  return runs;
}
