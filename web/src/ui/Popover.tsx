import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Icon, type IconName } from "./Icon";
import { IconButton } from "./IconButton";

interface Props {
  id: string;
  title: string;
  /** Rendered only while it is open. */
  children: ComponentChildren;
}

/** A button and the panel that it opens, which leaves the results in view. */
export function Popover({ icon, label, ...panel }: Props & { icon: IconName; label: string }) {
  return (
    <>
      <button type="button" class="button" popovertarget={panel.id}>
        <Icon name={icon} />
        {label}
      </button>
      <PopoverPanel {...panel} />
    </>
  );
}

export function PopoverPanel({ id, title, children }: Props) {
  const [isOpen, setOpen] = useState(false);
  return (
    <section
      id={id}
      class="popover"
      popover="auto"
      aria-label={title}
      onToggle={({ currentTarget }) => setOpen(currentTarget.matches(":popover-open"))}
    >
      <header>
        <h2>{title}</h2>
        <IconButton icon="close" label="Close" popovertarget={id} />
      </header>
      {isOpen && children}
    </section>
  );
}
