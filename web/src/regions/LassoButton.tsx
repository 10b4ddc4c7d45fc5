import type { Item } from "../api/types";

export function LassoButton(_: { item: Item }) {
  return null;
}
