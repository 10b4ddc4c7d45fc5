/** Reading an item's fields, each of which may be absent, one value or several. */

import type { Item } from "./types";

/** Those that are offered wherever a field is named. */
export const USUAL_FIELDS =
  "title caption date tag creator person place identifier rights credit".split(" ");

export const valuesOf = (item: Item, field: string): string[] =>
  [item.fields[field] ?? []].flat().map(String);

export const textOf = (item: Item, field: string): string => valuesOf(item, field).join(", ");

export function numberOf(item: Item, field: string): number | undefined {
  const value = item.fields[field];
  return typeof value === "number" ? value : undefined;
}

/** An imported catalogue may call it a description. */
export const captionField = ({ fields }: Item) =>
  !fields.caption && fields.description ? "description" : "caption";

export const isUnit = (item: Item | null): boolean => item?.kind === "unit";

export const nameOf = (item: Item): string =>
  item.title ||
  textOf(item, "name") ||
  (item.kind === "folder" && item.path) ||
  textOf(item, "title") ||
  textOf(item, "identifier") ||
  "Untitled";

export function aspectOf(item: Item): number {
  if (item.kind === "unit") return 2; // its tile holds a title
  const [width, height] = [numberOf(item, "width"), numberOf(item, "height")];
  return width && height ? width / height : 1;
}
