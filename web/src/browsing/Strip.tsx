import "./strip.css";
import { useId, useState } from "preact/hooks";
import { address } from "../api/client";
import { aspectOf, isUnit, nameOf, textOf } from "../api/fields";
import type { Item } from "../api/types";
import { selects } from "../collecting/selection";
import { focused, pick } from "../state/focus";
import { remembered } from "../state/remembered";
import { go, route } from "../state/route";
import { date, listed, number } from "../ui/format";
import { Icon } from "../ui/Icon";
import { isNarrow } from "../ui/media";
import { Failure } from "../ui/messages";
import { fisheye } from "./fisheye";
import { type Strip as Neighbours, useStrip } from "./requests";

type Order = Neighbours["order"];

const ORDER_NAMES: Record<Order, string> = { page: "By page", date: "By time", file: "By name" };
const REACH = 30; // enough for a wide screen
const LEAP = 10;

const isOpen = remembered("strip", !isNarrow.value);
const preferred = remembered<Order | null>("strip order", null);

/** The canvas needs the room, and Geotag has such a list of its own. */
const hasStrip = () => !route.value.canvas && route.value.show !== "geotag";

/** What comes before and after the picture in focus, whatever the search. */
export function Strip() {
  const { focus } = route.value;
  if (focus === null || !hasStrip() || isUnit(focused.value)) return null;
  return (
    <section class={isOpen.value ? "strip open" : "strip"} aria-label="Before and after">
      <button
        type="button"
        class="strip-title"
        aria-expanded={isOpen.value}
        onClick={() => {
          isOpen.value = !isOpen.value;
        }}
      >
        <Icon name="next" />
        Before and after
      </button>
      {isOpen.value && <Pictures focus={focus} />}
    </section>
  );
}

/** The viewer covers the strip, and on a phone a tap leads straight to the viewer. */
export function StripButton({ item }: { item: Item }) {
  if (route.value.view === null || !hasStrip() || isUnit(item)) return null;
  function show() {
    isOpen.value = true;
    go({ view: null, focus: item.id });
  }
  return (
    <button type="button" class="button outlined" onClick={show}>
      Show the pictures before and after
    </button>
  );
}

function Pictures({ focus }: { focus: number }) {
  const id = useId();
  // A walk along the strip keeps its order, even where the next picture has a better one.
  const [walk, setWalk] = useState<{ to: number; order: Order } | null>(null);
  const wanted = walk?.to === focus ? walk.order : preferred.value;
  const [strip, loading] = useStrip(focus, wanted, REACH);
  if (!strip?.total || loading.error.value) return <Failure of={loading} />;

  const { items, order, orders, offset, total } = strip;
  // A step shows at once, from the pictures that are already here.
  const place = items.findIndex((item) => item.id === focus);
  const centre = place < 0 ? strip.centre : place;
  const frames = fisheye(items.map(aspectOf), centre);

  function onClick(event: MouseEvent, item: Item) {
    if (selects(event, item.id)) return;
    setWalk({ to: item.id, order });
    pick(item.id);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.altKey || event.metaKey) return;
    const step = { ArrowLeft: -1, ArrowRight: 1, PageUp: -LEAP, PageDown: LEAP }[event.key];
    const next = step && items[Math.max(0, Math.min(items.length - 1, centre + step))];
    if (next) {
      setWalk({ to: next.id, order });
      go({ focus: next.id }, { replace: true });
    } else if (event.key === "Enter") go({ view: focus });
    else if (!selects(event, focus)) return;
    event.preventDefault();
  }

  return (
    <>
      <div class="strip-order">
        <select
          aria-label="Order of the strip"
          value={order}
          onChange={({ currentTarget }) => {
            setWalk(null);
            preferred.value = currentTarget.value as Order;
          }}
        >
          {orders.map((name) => (
            <option key={name} value={name}>
              {name === "page" && items[centre]?.kind === "shot" ? "By shot" : ORDER_NAMES[name]}
            </option>
          ))}
        </select>
        <span class="muted">
          {number(offset + centre + 1)} of {number(total)}
        </span>
      </div>
      <div
        class="strip-pictures"
        role="listbox"
        tabIndex={0}
        aria-label="Strip"
        aria-orientation="horizontal"
        aria-activedescendant={`${id}-${items[centre]?.id}`}
        onKeyDown={onKeyDown}
      >
        {items.map((item, index) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list has the focus and the keys
          <div
            key={item.id}
            id={`${id}-${item.id}`}
            role="option"
            title={captionOf(item)}
            aria-selected={index === centre}
            style={{
              "--left": frames[index]?.left,
              "--width": frames[index]?.width,
              "--height": frames[index]?.height,
            }}
            onClick={(event) => onClick(event, item)}
          >
            <img src={address.preview(item)} alt="" decoding="async" draggable={false} />
          </div>
        ))}
      </div>
    </>
  );
}

const captionOf = (item: Item): string =>
  listed(nameOf(item), item.page && `page ${item.page}`, date(textOf(item, "date")));
