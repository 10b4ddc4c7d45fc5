import type { Item } from "../api/types";

export function Lasso(_: { item: Item }) {
  return null;
}
