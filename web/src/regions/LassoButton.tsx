import type { Item } from "../api/types";
import { Icon } from "../ui/Icon";
import { borrower, marked, startMarking, stopMarking } from "./marking";

export function LassoButton({ item }: { item: Item }) {
  return (
    <button
      type="button"
      class="button lasso-button"
      aria-pressed={marked.value !== null && !borrower.value}
      onClick={() => (marked.value ? stopMarking() : startMarking(item))}
    >
      <Icon name="lasso" />
      Find a detail
    </button>
  );
}
