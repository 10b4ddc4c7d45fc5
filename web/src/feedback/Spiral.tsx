import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import type { Hit } from "../api/types";
import { selects } from "../collecting/selection";
import { Icon } from "../ui/Icon";
import { isPlainKey } from "../ui/keys";
import { Thumb } from "../ui/Thumb";
import { claimTouch } from "../ui/touch";
import { SLOTS, type Slot, TURN } from "./slots";

const SHORTEST_DRAG = 0.03;

export interface Seat {
  hit: Hit;
  slot: Slot;
  isMoved: boolean;
}

interface Props {
  seats: Seat[];
  onMove: (seat: Seat, radius: number) => void;
  /** What stands in the centre. */
  children: ComponentChildren;
}

const percent = (length: number) => `${50 * length}%`;
const CURVE = SLOTS.map(({ x, y }) => `${x},${y}`);

export function Spiral({ seats, onMove, children }: Props) {
  const stage = useRef<HTMLDivElement>(null);
  const grip = useRef<{ seat: Seat; x: number; y: number } | null>(null);
  const dragged = useSignal<{ id: number; x: number; y: number } | null>(null);
  const stopId = useSignal<number | null>(null);
  const stop = seats.find(({ hit }) => hit.id === stopId.value) ?? seats[0];

  function drag({ clientX, clientY, pointerId, buttons }: PointerEvent) {
    if (!grip.current || !stage.current || !buttons) return;
    const { seat, x, y } = grip.current;
    const unit = stage.current.clientWidth / 2;
    const [dx, dy] = [(clientX - x) / unit, (clientY - y) / unit];
    if (!dragged.value && Math.hypot(dx, dy) < SHORTEST_DRAG) return;
    stage.current.setPointerCapture(pointerId); // only now, or a plain click would miss the picture
    dragged.value = { id: seat.hit.id, x: seat.slot.x + dx, y: seat.slot.y + dy };
  }

  function release({ type }: PointerEvent) {
    if (type === "pointerup" && grip.current && dragged.value)
      onMove(grip.current.seat, Math.hypot(dragged.value.x, dragged.value.y));
    grip.current = null;
    dragged.value = null;
  }

  function onKeyDown(event: KeyboardEvent, seat: Seat) {
    if (selects(event, seat.hit.id)) return event.preventDefault();
    const along = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const outwards = { ArrowUp: -TURN, ArrowDown: TURN }[event.key];
    if (!(along || outwards) || !isPlainKey(event)) return;
    event.preventDefault();
    if (outwards) return onMove(seat, seat.slot.radius + outwards);
    const next = seats[seats.indexOf(seat) + (along ?? 0)];
    stage.current?.querySelector<HTMLElement>(`[data-item="${next?.hit.id}"]`)?.focus();
  }

  // In the order of their ids, since moving an element would cut its glide and drop the focus.
  const stable = seats.toSorted((a, b) => a.hit.id - b.hit.id);
  const reach = dragged.value && Math.hypot(dragged.value.x, dragged.value.y);
  return (
    <div
      ref={stage}
      class="spiral"
      onPointerMove={drag}
      onPointerUp={release}
      onPointerCancel={release}
    >
      <svg viewBox="-1 -1 2 2" aria-hidden="true">
        <polyline points={["0,0", ...CURVE.slice(0, seats.length)].join(" ")} />
        {reach !== null && <circle r={reach} />}
      </svg>
      <div class="spiral-centre">{children}</div>
      <ul aria-label="Results on the spiral">
        {stable.map((seat) => {
          const { hit, slot, isMoved } = seat;
          const held = dragged.value?.id === hit.id ? dragged.value : null;
          const { x, y } = held ?? slot;
          return (
            <li
              key={hit.id}
              class={held ? "held" : undefined}
              style={{ left: percent(1 + x), top: percent(1 + y), width: percent(slot.diameter) }}
              aria-posinset={seats.indexOf(seat) + 1}
              aria-setsize={seats.length}
              onPointerDown={({ clientX, clientY, button }) => {
                if (button === 0) grip.current = { seat, x: clientX, y: clientY };
              }}
              onTouchMove={claimTouch}
              onFocusIn={() => {
                stopId.value = hit.id;
              }}
              onKeyDown={(event) => onKeyDown(event, seat)}
            >
              <Thumb item={hit} tabIndex={seat === stop ? 0 : -1} />
              {isMoved && <Icon name="pin" />}
            </li>
          );
        })}
      </ul>
    </div>
  );
}
