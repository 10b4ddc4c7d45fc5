import type { Point } from "./space";

const SLACK = 4; // pixels that a click may slip

/** Follows the pointer that has just gone down. A drag, unlike a press, ends in no click. */
export function drag(
  down: PointerEvent & { currentTarget: HTMLElement },
  onMove: (by: Point) => void,
  onEnd?: (by: Point) => void,
): void {
  if (down.button !== 0) return;
  const { currentTarget: holder, pointerId } = down;
  const dragging = new AbortController();
  let by: Point | null = null;
  function move(event: PointerEvent) {
    const shift: Point = [event.clientX - down.clientX, event.clientY - down.clientY];
    if (event.pointerId !== pointerId || (!by && Math.hypot(...shift) < SLACK)) return;
    holder.setPointerCapture(pointerId);
    by = shift;
    onMove(by);
  }
  function end() {
    dragging.abort();
    if (by) onEnd?.(by);
  }
  addEventListener("pointermove", move, { signal: dragging.signal });
  addEventListener("pointerup", end, { signal: dragging.signal });
  addEventListener("pointercancel", end, { signal: dragging.signal });
}
