import "./selection.css";
import { may } from "../accounts/account";
import { nameOf } from "../api/fields";
import type { Item } from "../api/types";
import { Icon } from "../ui/Icon";
import { isSelected, toggle } from "./selection";

/** On a tile it is no tab stop, since Space does the same there. */
export function SelectToggle({ item, isOnTile = true }: { item: Item; isOnTile?: boolean }) {
  if (!may.value.edit) return null;
  return (
    <button
      type="button"
      class={isOnTile ? "select-toggle" : "select-toggle button"}
      title="Select (X)"
      aria-label={`Select ${nameOf(item)}`}
      aria-pressed={isSelected(item.id)}
      tabIndex={isOnTile ? -1 : undefined}
      onClick={(event) => toggle(item.id, event.shiftKey)}
    >
      <Icon name="check" />
      {!isOnTile && "Select"}
    </button>
  );
}
