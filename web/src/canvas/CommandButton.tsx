import { Icon } from "../ui/Icon";
import { attempt, type Command, isPossible } from "./commands";

interface Props {
  command: Command;
  isPressed?: boolean;
  caption?: string;
}

/** It is never `disabled`, which would drop the focus when the last step is undone. */
export function CommandButton({ command, isPressed, caption }: Props) {
  const { label, icon, keys } = command;
  return (
    <button
      type="button"
      class="button round"
      aria-label={label}
      aria-pressed={isPressed}
      aria-disabled={!isPossible(command)}
      title={keys[0] ? `${label} (${keys[0].replace("Control", "Ctrl")})` : label}
      onClick={() => attempt(command)}
    >
      <Icon name={icon} />
      {caption && <small>{caption}</small>}
    </button>
  );
}
