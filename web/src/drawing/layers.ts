/** All of a drawing's ink, or all of its paint, as pixels: that of its paper and of its marks. */

import { type Signal, signal } from "@preact/signals";
import { type Drawing, LINE_WIDTH, marksOf, type Paper, pathsOf } from "./model";
import { Raster } from "./raster";

// A browser decodes a PNG in its own time. What is computed from a layer follows when it has.
const decoded = new WeakMap<Paper, Signal<CanvasImageSource | null>>();

export const addressOf = ({ png }: Paper): string => `data:image/png;base64,${png}`;

export function paperOf(raster: Raster, { type, upload }: Omit<Paper, "png">): Paper {
  const paper = { type, upload, png: raster.png() };
  decoded.set(paper, signal(raster.canvas));
  return paper;
}

/** Blank unless the paper is of that type. */
export function paperIn({ size, paper }: Drawing, type: Paper["type"]): Raster {
  const pixels = paper?.type === type && pixelsOf(paper);
  return pixels ? new Raster(size).picture(pixels) : new Raster(size);
}

export const inkOf = (drawing: Drawing, width = LINE_WIDTH): Raster =>
  paperIn(drawing, "sketch").stroke(pathsOf(marksOf(drawing, "line")), width);

export const paintOf = (drawing: Drawing): Raster =>
  paperIn(drawing, "paint").fill(marksOf(drawing, "patch"));

function pixelsOf(paper: Paper): CanvasImageSource | null {
  const known = decoded.get(paper);
  if (known) return known.value;
  const pixels = signal<CanvasImageSource | null>(null);
  const image = Object.assign(new Image(), { src: addressOf(paper) });
  image.onload = () => {
    pixels.value = image;
  };
  decoded.set(paper, pixels);
  return pixels.value;
}
