import type { Item } from "../api/types";

export function PlaceInTree(_: { item: Item }) {
  return null;
}
