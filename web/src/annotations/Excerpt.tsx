import "./annotations.css";
import type { Hit, Item } from "../api/types";

/** On a tile: the line that holds the words that were searched for. */
export function Excerpt({ item }: { item: Item | Hit }) {
  if (!("excerpt" in item) || !item.excerpt) return null;
  return (
    <q class="excerpt" dir="auto">
      <span>{item.excerpt}</span>
    </q>
  );
}
