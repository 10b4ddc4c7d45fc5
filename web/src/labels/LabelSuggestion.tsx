import type { Item } from "../api/types";

export function LabelSuggestion(_: { item: Item }) {
  return null;
}
