import "./regions.css";
import type { ComponentProps } from "preact";
import { aspectOf } from "../api/fields";
import type { Item } from "../api/types";

/** Lies exactly over the picture that its parent shows. */
export function Frame({ item, ...rest }: { item: Item } & ComponentProps<"span">) {
  return (
    <span class="over-picture" style={{ "--aspect": aspectOf(item) }}>
      <span {...rest} />
    </span>
  );
}
