/** The filters that the left panel sets. A new folder or period takes the place of the last. */

import { go, type Route, route } from "../state/route";

const IN = /^in:(?:"((?:\\.|[^"\\])*)"|([^\s"()]+))$/;

/** The path in a filter that is nothing but `in:`. */
export function pathIn(filter: string): string | null {
  const [, quoted, bare] = IN.exec(filter) ?? [];
  return quoted?.replace(/\\(["“”„\\])/g, "$1") ?? bare ?? null;
}

export const isBranch = (filter: string): boolean => IN.test(filter);

export const isPeriod = (filter: string): boolean => /^date:[^\s"()]+$/.test(filter);

export function replaceFilter(
  isOld: (filter: string) => boolean,
  fresh: string | null,
  more: Partial<Route> = {},
): void {
  const kept = route.value.filters.filter((filter) => !isOld(filter));
  go({ ...more, filters: fresh ? [...kept, fresh] : kept });
}

export const isChosen = (where: string): boolean => route.value.filters.includes(where);

export const toggleFilter = (where: string): void =>
  replaceFilter((filter) => filter === where, isChosen(where) ? null : where);

/** For a chip, which has room for a name but not for a folder's path or a unit's id. */
export function shortened(filter: string): string {
  const path = pathIn(filter) ?? "";
  const name = /^#\d+ (.+)/.exec(path)?.[1] ?? path.split(/[/\\]/).findLast(Boolean);
  return name ? `in: ${name}` : filter;
}
