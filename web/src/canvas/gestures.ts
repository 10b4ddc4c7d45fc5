/** What each tool makes of the way that a pointer goes between press and release. */

import {
  bearing,
  boundsOf,
  clamp,
  contains,
  cornersOf,
  distance,
  ellipseIn,
  type Path,
  type Point,
  rotation,
  scaling,
  shift,
  simplified,
  type Transform,
} from "../drawing/geometry";
import {
  type Drawing,
  extentOf,
  type Mark,
  markAt,
  marksIn,
  marksOf,
  withMarks,
} from "../drawing/model";
import { brushed, erased, filled } from "../drawing/painting";
import { frameOf, pivotOf, withSelection } from "./selection";
import { colour, draft, type Scene, scene, settle, type Tool, takeColour, widths } from "./tools";

const SHORTEST_DRAG = 4;

/** From a press to its release, by a pointer or by the keyboard. */
export class Gesture {
  readonly #before = scene.value;
  readonly #path: Path = [];

  /** `reach` is how near a press must come to a line or a handle. */
  constructor(
    readonly tool: Tool,
    readonly start: Point,
    readonly reach: number,
  ) {
    this.extend(start);
  }

  extend(...points: Point[]): void {
    this.#path.push(...points);
    draft.value = this.#outcome(false);
  }

  finish(): void {
    // An undo or a loaded picture may have replaced what the gesture began on.
    draft.value = null;
    if (scene.value.drawing === this.#before.drawing) settle(this.#outcome(true));
  }

  cancel(): void {
    draft.value = null;
  }

  #outcome(isDone: boolean): Scene {
    const { tool, start } = this;
    const { drawing } = this.#before;
    const [path, end] = [[...this.#path], this.#path.at(-1) ?? start];
    const box = boundsOf([start, end]);
    const only = (drawing: Drawing): Scene => ({ drawing, selected: [] });
    const dragged = (kind: Mark["kind"], path: Path) =>
      only(isTap(start, end) ? drawing : withMarks(drawing, { kind, paths: [path] }));

    switch (tool) {
      case "pen":
        return only(withMarks(drawing, { kind: "line", paths: [simplified(path)] }));
      case "line":
        return dragged("line", [start, end]);
      case "ellipse":
        return dragged("line", ellipseIn(box));
      case "unknown":
      case "unwanted":
        return dragged(tool, cornersOf(box));
      case "brush":
        if (!isDone) return { ...only(drawing), trail: { tool, path } };
        return only(brushed(drawing, path, widths.brush.value, colour.value));
      case "eraser":
        if (!isDone) return { ...only(drawing), trail: { tool, path } };
        return only(erased(drawing, simplified(path), widths.eraser.value));
      case "fill":
        return only(isDone ? filled(drawing, end, colour.value) : drawing);
      case "picker": {
        const picked = markAt({ ...drawing, marks: marksOf(drawing, "patch") }, end, 0)?.colour;
        if (isDone && picked) takeColour(picked);
        return only(drawing);
      }
      case "select":
        return selecting(this.#before, start, end, this.reach, isDone);
    }
  }
}

const isTap = (start: Point, end: Point) => distance(start, end) < SHORTEST_DRAG;

function selecting(before: Scene, start: Point, end: Point, reach: number, isDone: boolean): Scene {
  const { drawing } = before;
  const pressed = markAt(drawing, start, reach);
  if (isTap(start, end)) return isDone ? { drawing, selected: pressed ? [pressed] : [] } : before;

  const move = shift(end[0] - start[0], end[1] - start[1]);
  const transform = byFrame(before, start, end, reach, move);
  if (transform) return withSelection(before, transform);
  if (pressed && !isBackground(pressed, drawing))
    return withSelection({ drawing, selected: [pressed] }, move);

  const box = boundsOf([start, end]);
  if (isDone) return { drawing, selected: marksIn(drawing, box) };
  return { drawing, selected: [], trail: { tool: "select", path: cornersOf(box) } };
}

/** What a drag does that starts on the selection's frame or inside it. */
function byFrame(scene: Scene, start: Point, end: Point, reach: number, move: Transform) {
  const frame = frameOf(scene);
  if (!frame) return null;
  const pivot = pivotOf(scene);
  const holds = (handle: Point) => distance(handle, start) <= reach;
  if (holds(frame.knob)) return rotation(pivot, bearing(pivot, end) - bearing(pivot, start));
  if (cornersOf(frame.box).some(holds))
    return scaling(pivot, clamp(distance(pivot, end) / distance(pivot, start), 0.05, 20));
  return contains(frame.box, start) ? move : null;
}

/** Dragging it would leave nowhere to start a box from. */
function isBackground(mark: Mark, { size }: Drawing): boolean {
  const [, , width, height] = extentOf(mark);
  return mark.kind === "patch" && width * height > (size[0] * size[1]) / 2;
}
