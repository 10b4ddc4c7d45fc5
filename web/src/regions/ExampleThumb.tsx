import { useEffect, useState } from "preact/hooks";
import { address, api } from "../api/client";
import type { Example } from "../state/route";
import { type Size, sizeOf } from "./boxes";

/** The picture of an example's chip: all of it, or the detail in each of its boxes. */
export function ExampleThumb({ example }: { example: Example }) {
  const [size, setSize] = useState<Size | null>(null);
  const id = example.type === "item" && example.boxes ? example.id : null;
  useEffect(() => {
    if (id === null) return;
    const left = new AbortController();
    // If the item is gone, the search says so.
    api.item(id, left.signal).then(
      (item) => setSize(sizeOf(item)),
      () => {},
    );
    return () => left.abort();
  }, [id]);

  const source = address.example(example);
  if (!size || !example.boxes) return <img class="emblem" src={source} alt="" />;
  return example.boxes.map((box, index) => (
    <svg
      key={index}
      class="emblem"
      viewBox={box.join(" ")}
      preserveAspectRatio="xMidYMid slice"
      aria-hidden="true"
    >
      <image href={source} width={size[0]} height={size[1]} preserveAspectRatio="none" />
    </svg>
  ));
}

export function wordsFor({ boxes }: Example, isUnwanted: boolean): string {
  if (!boxes) return isUnwanted ? "Unlike this" : "Like this";
  return `${isUnwanted ? "Without" : "With"} ${boxes.length > 1 ? "these details" : "this detail"}`;
}
