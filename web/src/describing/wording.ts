import { isUnit, textOf } from "../api/fields";
import type { Item } from "../api/types";
import { capitalised } from "../ui/format";

export const levelOf = (item: Item): string =>
  capitalised((isUnit(item) && textOf(item, "level")) || item.kind);

/** For a tile: "+ TIF" or "+ 2 files". */
export function companionsOf({ companions = [] }: Item): string {
  const [only, second] = companions;
  if (second) return `+ ${companions.length} files`;
  return only ? `+ ${/\.(\w{1,5})$/.exec(only)?.[1]?.toUpperCase() ?? "1 file"}` : "";
}
