import { useSignal } from "@preact/signals";
import { useMemo, useRef } from "preact/hooks";
import { may } from "../accounts/account";
import { api } from "../api/client";
import type { Item } from "../api/types";
import { select } from "../collecting/selection";
import { counted } from "../ui/format";
import { Icon } from "../ui/Icon";
import { ARROWS } from "../ui/keys";
import { Failure } from "../ui/messages";
import { Thumb } from "../ui/Thumb";
import { claimTouch } from "../ui/touch";
import { drag } from "./drag";
import { tabStop } from "./parts";
import { fitted, placesOf } from "./placing";
import { useViewReply } from "./reply";
import { explore } from "./requests";
import { followArrows, type Point, useSize } from "./space";
import { clearAll, clearExplored, moveNode, nodesOf, stepAt, trail } from "./trail";

const MOST_LINKED = 200; // that the server takes at once
const LARGEST_NODE = 72; // pixels
const NUDGE = 0.25; // of a node, for a key

/** The pictures that were kept, and what can be done with them all. */
export function MyNetwork() {
  const ids = nodesOf(trail.value);
  const reply = useViewReply(ids, (signal) => api.items(ids, signal));
  const items = reply.value?.filter(({ id }) => ids.includes(id)) ?? [];
  const all = items.map(({ id }) => id);
  const explored = all.filter(stepAt);
  return (
    <section class="my-network" aria-label="My network">
      <header>
        <h2>My network</h2>
        <span class="muted">{counted(ids.length, "picture")}</span>
        {explored.length < all.length && <p class="muted">A plus marks the unexplored.</p>}
        <Failure of={reply.task} />
      </header>
      <Graph items={items} />
      <footer>
        <Action label="Remove explored" isUseless={!explored.length} onClick={clearExplored} />
        <Action label="Start again" onClick={clearAll} />
        {may.value.edit && (
          <>
            <Action
              label="Select explored"
              isUseless={!explored.length}
              onClick={() => select(explored)}
            />
            <Action label="Select all" isUseless={!all.length} onClick={() => select(all)} />
          </>
        )}
      </footer>
    </section>
  );
}

function Action(props: { label: string; isUseless?: boolean; onClick: () => void }) {
  return (
    <button type="button" class="button" disabled={props.isUseless} onClick={props.onClick}>
      {props.label}
    </button>
  );
}

function Graph({ items }: { items: Item[] }) {
  const ids = items.map(({ id }) => id);
  const latest = ids.slice(-MOST_LINKED);
  const links = useViewReply(latest, (signal) => explore.links(latest, signal)).value ?? [];
  const walked = trail.value.steps.flatMap(({ id, kept }) => kept.map((to) => [id, to] as const));

  const ref = useRef<HTMLElement>(null);
  const places = useMemo(() => placesOf(trail.value), [trail.value]);
  const placeOf = (id: number): Point => places.get(id) ?? [0, 0];
  const { size, origin } = fitted(ids.map(placeOf), useSize(ref), LARGEST_NODE);
  const dragged = useSignal<{ id: number; by: Point } | null>(null);

  function pixelsOf(id: number): Point {
    const [x, y] = placeOf(id);
    const [across, down] = dragged.value?.id === id ? dragged.value.by : [0, 0];
    return [origin[0] + size * x + across, origin[1] + size * y + down];
  }
  function shift(id: number, [across, down]: Point, unit: number) {
    const [x, y] = placeOf(id);
    dragged.value = null;
    moveNode(id, [x + across * unit, y + down * unit]);
  }
  const path = (pairs: (readonly [number, number])[]) =>
    pairs
      .filter((pair) => pair.every((id) => ids.includes(id)))
      .map(([from, to]) => `M${pixelsOf(from)}L${pixelsOf(to)}`)
      .join("");

  function onKeyDown(event: KeyboardEvent & { currentTarget: HTMLElement }) {
    const direction = event.shiftKey && ARROWS[event.key];
    const id = Number((event.target as HTMLElement).dataset.item);
    if (direction && id) shift(id, direction, NUDGE);
    else followArrows(event);
  }

  const stop = tabStop(items);
  return (
    <section ref={ref} class="network-graph" aria-label="Kept pictures" onKeyDown={onKeyDown}>
      <svg aria-hidden="true">
        <path class="related" d={path(links)} />
        <path d={path(walked)} />
      </svg>
      {items.map((item) => {
        const { id } = item;
        const [left, top] = pixelsOf(id);
        const follow = (by: Point) => {
          dragged.value = { id, by };
        };
        return (
          <div
            key={id}
            class="network-node"
            style={{ left: `${left}px`, top: `${top}px`, width: `${size}px` }}
            onPointerDown={(event) => drag(event, follow, (by) => shift(id, by, 1 / size))}
            onTouchMove={claimTouch}
          >
            <Thumb item={item} tabIndex={id === stop ? 0 : -1} />
            {!stepAt(id) && (
              <span role="img" aria-label="Yet to be explored">
                <Icon name="plus" />
              </span>
            )}
          </div>
        );
      })}
    </section>
  );
}
