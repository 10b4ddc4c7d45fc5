/** A drawing as parts of a query: its lines are a sketch, and its patches a painting. */

import type { DrawnPart } from "../api/types";
import { type Box, boundsOf, cornersOf, inside } from "./geometry";
import { inkOf, paintOf } from "./layers";
import { type Drawing, edgesOf, extentOf, isBlank, LINE_WIDTH, marksOf, pathsOf } from "./model";
import type { Raster } from "./raster";

const FAINTEST = 64; // of 255

type AreaKind = "unknown" | "unwanted";

export function partsOf(drawing: Drawing): DrawnPart[] {
  if (isBlank(drawing)) return [];
  const { size, paper } = drawing;
  const areas = { unknown: areasOf(drawing, "unknown"), unwanted: areasOf(drawing, "unwanted") };

  const parts: DrawnPart[] = [];
  if (isSeen(inkOf(drawing), drawing, "unknown")) {
    const lines =
      paper?.type === "sketch"
        ? { image: inkOf(drawing).png() }
        : { strokes: pathsOf(marksOf(drawing, "line")), canvas: size };
    parts.push({ type: "sketch", ...lines, weight: 1 });
  }
  if (isSeen(paintOf(drawing), drawing, "unknown"))
    parts.push({ type: "paint", image: paintOf(drawing).png(), weight: 1 });
  // Beside words or an example, the whole drawing counts once.
  return parts.map((part) => ({ ...part, ...areas, weight: 1 / parts.length }));
}

export const wantsAnything = (drawing: Drawing): boolean =>
  [inkOf, paintOf].some((layerOf) => isSeen(layerOf(drawing), drawing, "unknown", "unwanted"));

/** On the canvas and outside such areas. The server refuses a part that is wholly unknown. */
function isSeen(raster: Raster, drawing: Drawing, ...kinds: AreaKind[]): boolean {
  const areas = kinds.flatMap((kind) => marksOf(drawing, kind));
  const hidden = areas.map((area) => ({ paths: edgesOf(area) }));
  const edges = [cornersOf([0, 0, ...drawing.size]), ...hidden.flatMap(({ paths }) => paths)];
  const closed = edges.map((edge) => [...edge, ...edge.slice(0, 1)]);
  const alphas = raster.erasing().fill(hidden).stroke(closed, LINE_WIDTH).alpha();
  return alphas.some((alpha) => alpha > FAINTEST);
}

/** As shares of the canvas. */
function areasOf(drawing: Drawing, kind: AreaKind): Box[] {
  const [width, height] = drawing.size;
  return marksOf(drawing, kind).map((area) =>
    boundsOf(cornersOf(extentOf(area)).map(([x, y]) => inside([x / width, y / height], [1, 1]))),
  );
}
