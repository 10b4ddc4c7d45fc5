import "./shelf.css";
import type { ComponentChildren } from "preact";
import { may } from "../accounts/account";
import { addressOf, type Route, route } from "../state/route";
import { IconButton } from "../ui/IconButton";
import { Link } from "../ui/Link";

interface Props {
  name: string;
  title?: string;
  to: Route;
  emblem: ComponentChildren;
  count?: string;
  onEdit: () => void;
}

/** An album or a saved search in the left panel. */
export function ShelfRow({ name, title = name, to, emblem, count, onEdit }: Props) {
  const { focus, view, show, at } = route.value;
  const isOpen = addressOf({}) === addressOf({ ...to, focus, view, show, at });
  return (
    <li class="shelf-row">
      <Link to={to} title={title} aria-current={isOpen}>
        {emblem}
        <span class="clipped">{name}</span> <span class="facet-count">{count}</span>
      </Link>
      {may.value.edit && <IconButton icon="pen" label={`Edit ${name}`} onClick={onEdit} />}
    </li>
  );
}
