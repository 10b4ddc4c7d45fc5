import type { Item } from "../api/types";

export function Whereabouts(_: { item: Item }) {
  return null;
}
