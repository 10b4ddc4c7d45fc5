import type { Hit, Item } from "../api/types";
import { sizeOf } from "./boxes";
import { Frame } from "./Frame";
import { marked } from "./marking";

/** Where a hit shows the detail that was searched for. */
export function Outline({ item }: { item: Item | Hit }) {
  if (!("outlines" in item) || !item.outlines?.length || marked.value) return null;
  const path = item.outlines.map((corners) => `M${corners.join(" ")}z`).join("");
  return (
    <Frame item={item} class="outline">
      <svg viewBox={`0 0 ${sizeOf(item).join(" ")}`} aria-hidden="true">
        <path d={path} />
        <path d={path} />
      </svg>
    </Frame>
  );
}
