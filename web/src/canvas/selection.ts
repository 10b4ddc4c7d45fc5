/** Moving, scaling and turning the selected marks. */

import {
  type Box,
  boundsOf,
  centreOf,
  cornersOf,
  inside,
  type Point,
  type Transform,
} from "../drawing/geometry";
import { extentOf, transformed } from "../drawing/model";
import type { Scene } from "./tools";

const MARGIN = 10;
const STALK = 36;

export interface Frame {
  box: Box;
  /** The handle for turning. Those for scaling are the corners. */
  knob: Point;
}

/** It stays on the canvas, where its handles can be reached. */
export function frameOf({ drawing, selected }: Scene): Frame | null {
  if (!selected.length) return null;
  const [x, y, width, height] = extentOf(...selected);
  const padded = cornersOf([x - MARGIN, y - MARGIN, width + 2 * MARGIN, height + 2 * MARGIN]);
  const box = boundsOf(padded.map((corner) => inside(corner, drawing.size, MARGIN)));
  return { box, knob: inside([centreOf(box)[0], box[1] - STALK], drawing.size, MARGIN) };
}

export const pivotOf = ({ selected }: Scene): Point => centreOf(extentOf(...selected));

export function withSelection({ drawing, selected }: Scene, transform: Transform): Scene {
  const moved = new Map(selected.map((mark) => [mark, transformed(mark, transform)]));
  const marks = drawing.marks.map((mark) => moved.get(mark) ?? mark);
  return { drawing: { ...drawing, marks }, selected: [...moved.values()] };
}
