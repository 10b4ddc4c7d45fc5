/** Dragging within a list. The browser's own drag and drop does not work with most fingers. */

import type { RefObject } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

const SLACK = 6; // pixels that a press may wander
const HOLD_MS = 250; // a finger that moves sooner is scrolling
const EDGE = 40;
const SCROLL_STEP = 12;

interface Drag {
  id: number;
  place: number;
}

/** The item in hand and the place that it is over. The list's cells have `data-item`. */
export function useDragging(
  list: RefObject<HTMLElement | null>,
  onDrop: (id: number, place: number) => void,
): Drag | null {
  const [drag, setDrag] = useState<Drag | null>(null);
  const drop = useRef(onDrop);
  drop.current = onDrop;

  useEffect(() => {
    const element = list.current;
    if (!element) return;
    let current: Drag | null = null;
    let press = new AbortController();

    const start = (down: PointerEvent) => {
      const id = Number((down.target as Element).closest<HTMLElement>("li")?.dataset.item);
      if (!id || down.button !== 0 || !down.isPrimary) return;
      press = new AbortController();
      const { signal } = press;
      let pointer = down;
      const follow = () => {
        if (signal.aborted) return;
        scrollNearEdges(element, pointer);
        const place = nearestPlace(element, pointer);
        if (place !== current?.place) setDrag({ id, place });
        current = { id, place };
        requestAnimationFrame(follow);
      };
      const end = ({ type }: Event) => {
        press.abort();
        if (current && type === "pointerup") drop.current(id, current.place);
        if (current) swallowClick();
        current = null;
        setDrag(null);
      };
      const move = (event: PointerEvent) => {
        pointer = event;
        if (current || Math.hypot(event.x - down.x, event.y - down.y) < SLACK) return;
        if (down.pointerType === "touch") end(event);
        else follow();
      };
      if (down.pointerType === "touch") setTimeout(follow, HOLD_MS);
      addEventListener("pointermove", move, { signal });
      addEventListener("pointerup", end, { signal });
      addEventListener("pointercancel", end, { signal });
    };

    const listening = new AbortController();
    const options = { signal: listening.signal, passive: false };
    element.addEventListener("pointerdown", start, options);
    for (const type of ["touchmove", "contextmenu"])
      element.addEventListener(type, (event) => current && event.preventDefault(), options);
    return () => {
      listening.abort();
      press.abort();
    };
  }, []);
  return drag;
}

function nearestPlace(list: HTMLElement, { x, y }: PointerEvent): number {
  const distances = [...list.querySelectorAll("[data-item]")].map((cell) => {
    const { left, top, width, height } = cell.getBoundingClientRect();
    return Math.hypot(left + width / 2 - x, top + height / 2 - y);
  });
  return distances.indexOf(Math.min(...distances));
}

function scrollNearEdges(list: HTMLElement, { x, y }: PointerEvent): void {
  const { left, right, top, bottom } = list.getBoundingClientRect();
  const push = (at: number, low: number, high: number) =>
    SCROLL_STEP * (Number(at > high - EDGE) - Number(at < low + EDGE));
  list.scrollBy(push(x, left, right), push(y, top, bottom));
}

/** Letting go would count as a click on the picture. */
function swallowClick(): void {
  const swallow = (click: Event) => click.stopPropagation();
  addEventListener("click", swallow, { capture: true, signal: AbortSignal.timeout(0) });
}
