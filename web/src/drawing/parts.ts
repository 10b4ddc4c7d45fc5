/** A drawing as parts of a query: its lines are a sketch, and its patches a painting. */

import type { DrawnPart } from "../api/types";
import { type Box, boundsOf, cornersOf, inside } from "./geometry";
import { type Drawing, edgesOf, extentOf, LINE_WIDTH, marksOf, pathsOf } from "./model";
import { Raster } from "./raster";

export function partsOf(drawing: Drawing): DrawnPart[] {
  const { size, paper } = drawing;
  const strokes = pathsOf(marksOf(drawing, "line"));
  const patches = marksOf(drawing, "patch");
  const paint = () => new Raster(size).fill(patches);
  const areas = { unknown: areasOf(drawing, "unknown"), unwanted: areasOf(drawing, "unwanted") };

  const parts: DrawnPart[] = [];
  if (paper) parts.push({ type: "sketch", upload: paper, weight: 1 });
  if (strokes.length && isSeen(new Raster(size).stroke(strokes, LINE_WIDTH), drawing))
    parts.push({ type: "sketch", strokes, canvas: size, weight: 1 });
  if (patches.length && isSeen(paint(), drawing))
    parts.push({ type: "paint", image: paint().png(), weight: 1 });
  // Beside words or an example, the whole drawing counts once.
  return parts.map((part) => ({ ...part, ...areas, weight: 1 / parts.length }));
}

/** The server refuses a part that is wholly off the canvas or in unknown areas. */
function isSeen(raster: Raster, drawing: Drawing): boolean {
  const unknown = marksOf(drawing, "unknown").map((area) => ({ paths: edgesOf(area) }));
  const edges = [cornersOf([0, 0, ...drawing.size]), ...unknown.flatMap(({ paths }) => paths)];
  const closed = edges.map((edge) => [...edge, ...edge.slice(0, 1)]);
  const alpha = raster.erasing().fill(unknown).stroke(closed, LINE_WIDTH).alpha();
  return alpha.includes(255);
}

/** As shares of the canvas. */
function areasOf(drawing: Drawing, kind: "unknown" | "unwanted"): Box[] {
  const [width, height] = drawing.size;
  return marksOf(drawing, kind).map((area) =>
    boundsOf(cornersOf(extentOf(area)).map(([x, y]) => inside([x / width, y / height], [1, 1]))),
  );
}
