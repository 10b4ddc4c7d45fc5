import "./thumb.css";
import type { ComponentProps } from "preact";
import { address } from "../api/client";
import { nameOf } from "../api/fields";
import type { Item } from "../api/types";
import { selects } from "../collecting/selection";
import { go, route } from "../state/route";

type Props = { item: Item } & Pick<ComponentProps<"button">, "style" | "tabIndex">;

/** A picture outside the grid. A click puts it in focus, and a double click opens it. */
export function Thumb({ item, ...rest }: Props) {
  return (
    <button
      type="button"
      class="thumb"
      title={nameOf(item)}
      aria-current={route.value.focus === item.id}
      onClick={(event) => selects(event, item.id) || go({ focus: item.id })}
      onDblClick={() => go({ view: item.id })}
      {...rest}
    >
      <img src={address.preview(item)} alt={nameOf(item)} decoding="async" draggable={false} />
    </button>
  );
}
