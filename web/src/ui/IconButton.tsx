import { Icon, type IconName } from "./Icon";

interface Props {
  icon: IconName;
  label: string;
  class?: string;
  popovertarget?: string;
  onClick?: () => void;
}

export function IconButton({ icon, label, class: extra = "", ...rest }: Props) {
  return (
    <button
      type="button"
      class={`button round ${extra}`}
      aria-label={label}
      title={label}
      {...rest}
    >
      <Icon name={icon} />
    </button>
  );
}
