import type { ComponentProps } from "preact";
import { addressOf, go, type Route } from "../state/route";

type Props = Pick<
  ComponentProps<"a">,
  "aria-current" | "aria-label" | "children" | "class" | "style" | "tabIndex" | "title"
>;

export const isModified = (event: MouseEvent | KeyboardEvent): boolean =>
  event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;

/** A real link to a change of the route, which can also be copied or opened in a new tab. */
export function Link({ to, ...rest }: Props & { to: Partial<Route> }) {
  function follow(event: MouseEvent) {
    if (isModified(event)) return;
    event.preventDefault();
    go(to);
  }
  return <a href={addressOf(to)} onClick={follow} {...rest} />;
}
