import { textOf } from "../api/fields";
import type { Hit } from "../api/types";
import type { Section } from "../grid/layout";
import { isGoodMatch } from "../state/query";

export const byMatch = (hit: Hit) => (isGoodMatch(hit) ? null : "Weaker matches");

export const byYear = (hit: Hit) => {
  const date = textOf(hit, "date");
  return /\d{4}/.exec(date)?.[0] ?? (date || "No date");
};

/** Runs of hits that have the same heading. */
export function sectionsOf(hits: Hit[], headingOf: (hit: Hit) => string | null): Section[] {
  const sections: Section[] = [];
  for (const hit of hits) {
    const [last, heading] = [sections.at(-1), headingOf(hit)];
    if (last?.heading === heading) last.hits.push(hit);
    else sections.push({ heading, hits: [hit] });
  }
  return sections;
}
