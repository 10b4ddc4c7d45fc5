import type { Item } from "../api/types";
import { Icon } from "../ui/Icon";
import { marked, startMarking, stopMarking } from "./marking";

export function LassoButton({ item }: { item: Item }) {
  return (
    <button
      type="button"
      class="button lasso-button"
      aria-pressed={marked.value !== null}
      onClick={() => (marked.value ? stopMarking() : startMarking(item))}
    >
      <Icon name="lasso" />
      Find a detail
    </button>
  );
}
