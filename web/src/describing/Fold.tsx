import type { ComponentChildren } from "preact";
import { remembered } from "../state/remembered";
import { Icon } from "../ui/Icon";

const openFolds = remembered<Record<string, boolean>>("views of an item", {});

interface Props {
  title: string;
  /** Remembered apart, since there is little else to see of a unit. */
  startsOpen: boolean;
  children: ComponentChildren;
}

/** One view of an item. It stays open from item to item, and asks for nothing while folded. */
export function Fold({ title, startsOpen, children }: Props) {
  const key = `${title} ${startsOpen}`;
  const isOpen = openFolds.value[key] ?? startsOpen;
  return (
    <details
      class="fold item-view"
      aria-label={title}
      open={isOpen}
      onToggle={({ currentTarget: { open } }) => {
        if (open !== isOpen) openFolds.value = { ...openFolds.value, [key]: open };
      }}
    >
      <summary>
        <Icon name="next" />
        {title}
      </summary>
      {isOpen && children}
    </details>
  );
}
