/** The terms as rows. A term with several broader ones has a row below each. */

import { signal } from "@preact/signals";
import { useEffect, useMemo, useState } from "preact/hooks";
import { useTask } from "../api/task";
import type { Row, Twig } from "../browsing/rows";
import { reruns } from "../state/results";
import { type Term, type TermList, vocabularyApi } from "./requests";

const FIRST = 12;
const MORE_AT_ONCE = 200;
const MOST = 1000; // in one level; the others are found by name

/** How often the vocabulary has been changed from this page. */
export const vocabularyChanges = signal(0);

export interface TermRow extends Row<Twig> {
  term: Term | null;
  broader: number; // the id of the term above it, or 0
}

export function useTermTree(used: boolean) {
  /** The terms whose rows are open, and how many narrower ones each lists, by the row's id. */
  const [opened, setOpened] = useState(new Map([[0, { term: 0, size: FIRST }]]));
  const [levels, setLevels] = useState(new Map<number, TermList>());
  const rowIds = useMemo(() => new Map<string, number>(), []);
  const loading = useTask();

  function load(wanted: typeof opened, known: typeof levels) {
    setOpened(wanted);
    loading.run(async (signal) => {
      const fresh = new Map<number, TermList>();
      // From the top down, so that nothing is asked about a term that has gone.
      for (const [row, { term, size }] of wanted) {
        const isListed = [...fresh.values()].some(({ terms }) =>
          terms.some(({ id }) => id === term),
        );
        if (row && !isListed) continue;
        fresh.set(row, known.get(row) ?? (await vocabularyApi.narrower(term, used, size, signal)));
      }
      setLevels(fresh);
    });
  }
  useEffect(() => load(opened, new Map()), [reruns.value, vocabularyChanges.value]);

  /** With a size of 0, it closes the row. */
  function resize(row: number, term: number, size: number) {
    const [wanted, known] = [new Map(opened), new Map(levels)];
    known.delete(row);
    if (size) wanted.set(row, { term, size: Math.min(size, MOST) });
    else wanted.delete(row);
    load(wanted, known);
  }

  function rowsBelow(parent: number, broader: number, depth: number): TermRow[] {
    const { terms = [], total = 0 } = levels.get(parent) ?? {};
    const level = { parent, broader, depth, total };
    const rows = terms.flatMap((term, index): TermRow[] => {
      const key = `${parent} ${term.id}`;
      const id = rowIds.get(key) ?? rowIds.size + 1;
      rowIds.set(key, id);
      const { name, count, narrower: branches, note } = term;
      const branch = { id, name, count, branches, path: note || name };
      const isOpen = opened.has(id) && levels.has(id);
      const own = { ...level, key, branch, term, index, isOpen };
      return [own, ...(isOpen ? rowsBelow(id, term.id, depth + 1) : [])];
    });
    const more = { key: `more in ${parent}`, branch: null, term: null, isOpen: false };
    const hasMore = terms.length < Math.min(total, MOST);
    return hasMore ? [...rows, { ...level, ...more, index: terms.length }] : rows;
  }

  const rows = rowsBelow(0, 0, 0);
  return {
    rows,
    loading,
    fold(id: number, isOpen: boolean) {
      const term = rows.find(({ branch }) => branch?.id === id)?.term;
      if (term) resize(id, term.id, isOpen ? FIRST : 0);
    },
    showMore: ({ parent, broader, index }: TermRow) =>
      resize(parent, broader, index + MORE_AT_ONCE),
  };
}
