/** What the searcher has said of the results, and how the address says so. */

export const METHODS = ["learn", "move", "expand", "reweigh", "hide"] as const;
export type Method = (typeof METHODS)[number];

/** More like this, not this, or neither. */
export type Verdict = 1 | -1 | 0;

export interface Marks {
  relevant: number[];
  irrelevant: number[];
  /** Items that were dragged on the spiral, with the scores that they should have. */
  targets: [id: number, score: number][];
  /** Marks that the search does not use yet, so that results hold still while more are made. */
  pending: [id: number, verdict: number][];
}

export const NO_MARKS: Marks = { relevant: [], irrelevant: [], targets: [], pending: [] };

export const isId = (text: string): boolean => /^\d{1,15}$/.test(text);

export function marksOf(query: URLSearchParams): Marks {
  const ids = (name: string) => query.get(name)?.split("_").filter(isId).map(Number) ?? [];
  const byId = (name: string) =>
    pairsOf(query, name).flatMap(([id, value]): [number, number][] =>
      isId(id) ? [[Number(id), value]] : [],
    );
  return {
    relevant: ids("relevant"),
    irrelevant: ids("irrelevant"),
    targets: byId("target"),
    pending: byId("pending"),
  };
}

export function writeMarks(query: URLSearchParams, marks: Marks): void {
  if (marks.relevant.length) query.set("relevant", marks.relevant.join("_"));
  if (marks.irrelevant.length) query.set("irrelevant", marks.irrelevant.join("_"));
  for (const pair of marks.targets) query.append("target", pair.join("_"));
  for (const pair of marks.pending) query.append("pending", pair.join("_"));
}

/** The values of a parameter that are written as a key and a number, such as `words_0.5`. */
export function pairsOf(query: URLSearchParams, name: string): [string, number][] {
  return query.getAll(name).flatMap((text): [string, number][] => {
    const [, key, value] = /^(.+)_(-?\d+(?:\.\d+)?)$/.exec(text) ?? [];
    return key ? [[key, Number(value)]] : [];
  });
}
