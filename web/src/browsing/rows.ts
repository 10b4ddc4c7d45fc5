/** The tree as the rows that are shown. */

import type { Branch, Tree } from "./requests";

/** What a row shows of a folder, or of anything else that has a tree. */
export type Twig = Pick<Branch, "id" | "name" | "path" | "count" | "branches"> &
  Partial<Pick<Branch, "kind" | "level">>;

export interface Row<Of extends Twig = Branch> {
  key: string;
  /** Null in the row that stands for those left out of a long level. */
  branch: Of | null;
  parent: number; // 0 at the top
  depth: number;
  isOpen: boolean;
  /** How many of its level come before it, and how many that has. */
  index: number;
  total: number;
}

export function rowsOf({ branches, total }: Tree): Row[] {
  const rows: Row[] = [];
  const levels = [{ parent: 0, index: 0, total }];
  function closeLevels(downTo: number) {
    for (const [steps, level] of [...levels.splice(downTo).entries()].reverse()) {
      const key = `more in ${level.parent}`;
      if (level.index < level.total)
        rows.push({ ...level, key, branch: null, depth: downTo + steps, isOpen: false });
    }
  }
  branches.forEach((branch, place) => {
    const { id, depth } = branch;
    closeLevels(depth + 1);
    const level = levels[depth];
    if (!level) return;
    const isOpen = (branches[place + 1]?.depth ?? 0) > depth;
    rows.push({ ...level, key: String(id), branch, depth, isOpen });
    level.index++;
    if (isOpen) levels.push({ parent: id, index: 0, total: branch.branches });
  });
  closeLevels(0);
  return rows;
}
