import "./thumb.css";
import type { ComponentProps } from "preact";
import { address } from "../api/client";
import { nameOf } from "../api/fields";
import type { Item } from "../api/types";
import { isSelected, selects } from "../collecting/selection";
import { pick } from "../state/focus";
import { route } from "../state/route";

type Props = { item: Item } & Pick<ComponentProps<"button">, "style" | "tabIndex">;

/** A picture outside the grid. A click puts it in focus, and another opens it. */
export function Thumb({ item, ...rest }: Props) {
  return (
    <button
      type="button"
      class={isSelected(item.id) ? "thumb selected" : "thumb"}
      data-item={item.id}
      title={nameOf(item)}
      aria-current={route.value.focus === item.id}
      onClick={(event) => selects(event, item.id) || pick(item.id)}
      {...rest}
    >
      <img src={address.preview(item)} alt={nameOf(item)} decoding="async" draggable={false} />
    </button>
  );
}
