import { may } from "../accounts/account";
import type { Item } from "../api/types";
import { Fold } from "../ui/Fold";
import { Sheet } from "../ui/Modal";
import { closeSheet, openSheet } from "../ui/overlays";
import { Changes } from "./Changes";

export function openHistory(): void {
  openSheet(
    <Sheet label="History" class="keeping wide" onClose={closeSheet}>
      <Changes />
    </Sheet>,
  );
}

export function ItemHistory({ item }: { item: Item }) {
  if (!may.value.edit) return null;
  return (
    <Fold title="History" class="item-view">
      <Changes key={item.id} item={item.id} version={JSON.stringify(item.fields)} />
      <button type="button" class="link" onClick={openHistory}>
        History of the whole library
      </button>
    </Fold>
  );
}
