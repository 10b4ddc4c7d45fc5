import "./tree.css";
import { Fragment } from "preact";
import type { Item } from "../api/types";
import { HOME, route } from "../state/route";
import { counted } from "../ui/format";
import { Icon } from "../ui/Icon";
import { Link } from "../ui/Link";
import { usePlace } from "./requests";

/** The folders and the document that hold an item, each leading to all that is in it. */
export function PlaceInTree({ item }: { item: Item }) {
  const { focus } = route.value;
  return (
    <p class="place-in-tree">
      {usePlace(item.id).map(({ id, name, depth, count, where }) => (
        <Fragment key={id}>
          {depth > 0 && <Icon name="next" />}
          <Link title={counted(count, "picture")} to={{ ...HOME, filters: [where], focus }}>
            {name}
          </Link>
        </Fragment>
      ))}
    </p>
  );
}
