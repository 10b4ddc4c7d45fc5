import "./tag.css";
import type { ComponentChildren } from "preact";
import { IconButton } from "./IconButton";

interface Props {
  /** What its button does, such as "Remove dogs". */
  removal: string;
  onRemove: () => void;
  children: ComponentChildren;
}

/** One of several short values, with a button that takes it away. */
export function Tag({ removal, onRemove, children }: Props) {
  return (
    <span class="tag">
      {children}
      <IconButton icon="close" label={removal} onClick={onRemove} />
    </span>
  );
}
