import type { Item } from "../api/types";

export function SelectToggle(_: { item: Item }) {
  return null;
}
