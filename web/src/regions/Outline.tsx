import type { Item } from "../api/types";

export function Outline(_: { item: Item }) {
  return null;
}
