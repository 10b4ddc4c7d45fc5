import { useState } from "preact/hooks";
import { may } from "../accounts/account";
import type { Item } from "../api/types";
import { closeSheet, openSheet } from "../collecting/overlays";
import { Icon } from "../ui/Icon";
import { Sheet } from "../ui/Modal";
import { Changes } from "./Changes";

export function openHistory(): void {
  openSheet(
    <Sheet label="History" class="keeping wide" onClose={closeSheet}>
      <Changes />
    </Sheet>,
  );
}

/** Its place in the library's settings. */
export function HistorySection() {
  if (!may.value.edit) return null;
  return (
    <section class="history-opener">
      <div>
        <h3>History</h3>
        <p class="muted">Who changed what. Any edit or import can be undone.</p>
      </div>
      <button type="button" class="button outlined" onClick={openHistory}>
        Show history
      </button>
    </section>
  );
}

/** It asks the server only while it is open. */
export function ItemHistory({ item }: { item: Item }) {
  const [isOpen, setOpen] = useState(false);
  if (!may.value.edit) return null;
  return (
    <details class="fold" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <Icon name="next" />
        History
      </summary>
      {isOpen && <Changes key={item.id} item={item.id} version={JSON.stringify(item.fields)} />}
      <button type="button" class="link" onClick={openHistory}>
        History of the whole library
      </button>
    </details>
  );
}
