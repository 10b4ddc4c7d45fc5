/** A mouse, a pen or a finger on the canvas. */

import { useEffect, useMemo } from "preact/hooks";
import { distance, inside, type Point } from "../drawing/geometry";
import { drawing } from "../state/drawing";
import { Gesture } from "./gestures";
import { tool } from "./tools";

const HOLD_MS = 500;
const HOLD_PIXELS = 6; // a hand is never quite still
const ERASER_END = 5; // of a pen, as a button

type Event = PointerEvent & { currentTarget: HTMLElement };

const inWindow = ({ clientX, clientY }: MouseEvent): Point => [clientX, clientY];

/** The handlers for the canvas's element. `onHold` is told where in the window the pointer rests. */
export function usePointing(onHold: (at: Point) => void) {
  const pointing = useMemo(() => {
    let active: { press: PointerEvent; gesture: Gesture } | null = null;
    let hold: number | undefined;

    function cancel() {
      clearTimeout(hold);
      active?.gesture.cancel();
      active = null;
    }

    function onPointerDown(event: Event) {
      if (event.button !== 0 && event.button !== ERASER_END) return;
      // A pen takes over from the palm that landed before it. Other pointers wait their turn.
      if (active && event.pointerType !== "pen") return;
      cancel();
      event.currentTarget.setPointerCapture(event.pointerId);
      const unitsPerPixel = drawing.value.size[0] / event.currentTarget.clientWidth;
      const reach = (event.pointerType === "touch" ? 20 : 10) * unitsPerPixel;
      const held = event.button === ERASER_END ? "eraser" : tool.value;
      const gesture = new Gesture(held, onCanvas(event, event.currentTarget), reach);
      active = { press: event, gesture };
      hold = setTimeout(() => {
        cancel();
        onHold(inWindow(event));
      }, HOLD_MS);
    }

    function onPointerMove(event: Event) {
      if (active?.press.pointerId !== event.pointerId) return;
      if (distance(inWindow(active.press), inWindow(event)) > HOLD_PIXELS) clearTimeout(hold);
      // The points between two frames are only given to a secure page.
      const moves = [...(event.getCoalescedEvents?.() ?? []), event];
      active.gesture.extend(...moves.map((move) => onCanvas(move, event.currentTarget)));
    }

    function onPointerUp(event: Event) {
      if (active?.press.pointerId !== event.pointerId) return;
      active.gesture.finish();
      cancel();
    }

    function onPointerCancel(event: Event) {
      if (active?.press.pointerId === event.pointerId) cancel();
    }

    function onContextMenu(event: MouseEvent) {
      event.preventDefault();
      cancel();
      onHold(inWindow(event));
    }

    const handlers = { onPointerDown, onPointerMove, onPointerUp, onPointerCancel, onContextMenu };
    return { handlers, cancel };
  }, []);
  useEffect(() => pointing.cancel, [pointing]);
  return pointing.handlers;
}

function onCanvas({ clientX, clientY }: PointerEvent, element: HTMLElement): Point {
  const { left, top, width } = element.getBoundingClientRect();
  const { size } = drawing.value;
  const scale = size[0] / width;
  return inside([(clientX - left) * scale, (clientY - top) * scale], size);
}
