import type { ComponentChildren } from "preact";
import type { Task } from "../api/task";
import { sentence } from "./format";
import { Icon, type IconName } from "./Icon";

interface Content {
  children: ComponentChildren;
}

/** What stands in the place of pictures. It always says what to do next. */
export function Placeholder({
  icon,
  title,
  children,
}: Content & { icon: IconName; title: string }) {
  return (
    <section class="placeholder">
      <Icon name={icon} />
      <h2>{title}</h2>
      {children}
    </section>
  );
}

export function Note({ children }: Content) {
  return (
    <p class="note" role="status">
      <Icon name="warning" />
      <span>{children}</span>
    </p>
  );
}

export function Failure({ of }: { of: Task }) {
  const error = of.error.value;
  if (!error) return null;
  return (
    <p class="failure" role="alert">
      {sentence(error.message)}
    </p>
  );
}
