/** Drawing without a pointer: arrows steer a cursor or the selection, and Space presses and lifts. */

import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { centreOf, inside, type Point, shift } from "../drawing/geometry";
import { drawing } from "../state/drawing";
import { ARROWS } from "../ui/keys";
import { Gesture } from "./gestures";
import { withSelection } from "./selection";
import { draft, scene, settle, tool } from "./tools";

const STEP = 15;
const FINE_STEP = 3;

export function useSteering() {
  const cursor = useSignal<Point | null>(null);
  const gesture = useRef<Gesture | null>(null);
  const isNudging = useRef(false);

  function onKeyDown(event: KeyboardEvent) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const direction = ARROWS[event.key];
    const at = cursor.value ?? centreOf([0, 0, ...drawing.value.size]);
    if (direction) steer(at, direction, event.shiftKey ? FINE_STEP : STEP);
    else if (event.key === " " || event.key === "Enter") event.repeat || pressOrLift(at);
    else if (event.key === "Escape") settle({ drawing: drawing.value, selected: [] });
    else return;
    if (event.key === "Escape") gesture.current = null;
    event.preventDefault();
  }

  function steer(from: Point, [across, down]: Point, step: number) {
    const move = shift(across * step, down * step);
    isNudging.current = !gesture.current && scene.value.selected.length > 0;
    if (isNudging.current) {
      draft.value = withSelection(scene.value, move);
    } else {
      cursor.value = inside(move(from), drawing.value.size);
      gesture.current?.extend(cursor.value);
    }
  }

  function pressOrLift(at: Point) {
    cursor.value = at;
    const isLifting = gesture.current || tool.value === "fill" || tool.value === "picker";
    gesture.current ??= new Gesture(tool.value, at, STEP);
    if (isLifting) lift();
  }

  function lift() {
    gesture.current?.finish();
    gesture.current = null;
  }

  /** A key that is held down makes one step to undo, and one search. */
  function onKeyUp() {
    if (isNudging.current) settle(scene.value);
    isNudging.current = false;
  }

  function onBlur() {
    onKeyUp();
    lift();
    cursor.value = null;
  }

  return { cursor, handlers: { onKeyDown, onKeyUp, onBlur } };
}
