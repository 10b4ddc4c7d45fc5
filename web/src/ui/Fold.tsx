import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { remembered } from "../state/remembered";
import { Icon } from "./Icon";

const openFolds = remembered<Record<string, boolean>>("folds", {});

interface Props {
  title: ComponentChildren;
  /** A few words at the end of the line, which tell what is inside. */
  aside?: ComponentChildren;
  class?: string;
  label?: string;
  startsOpen?: boolean;
  /** Under this name the browser remembers whether it was left open. */
  memory?: string;
  /** For an owner that opens and closes it too. */
  isOpen?: boolean;
  onToggle?: (isOpen: boolean) => void;
  children: ComponentChildren;
}

/** Its children exist only while it is open, so a folded one asks the server for nothing. */
export function Fold({ title, aside, label, startsOpen = false, memory, ...props }: Props) {
  const [toggled, setToggled] = useState<boolean>();
  const isOpen = props.isOpen ?? (memory ? openFolds.value[memory] : toggled) ?? startsOpen;
  function toggle(open: boolean) {
    if (open === isOpen) return;
    if (memory) openFolds.value = { ...openFolds.value, [memory]: open };
    setToggled(open);
    props.onToggle?.(open);
  }
  return (
    <details
      class={`fold ${props.class ?? ""}`}
      aria-label={label}
      open={isOpen}
      onToggle={({ currentTarget }) => toggle(currentTarget.open)}
    >
      <summary>
        <Icon name="next" />
        {title}
        {aside && <span class="fold-aside clipped">{aside}</span>}
      </summary>
      {isOpen && props.children}
    </details>
  );
}
