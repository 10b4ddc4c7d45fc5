/** Justified rows: each fills the width, at the height nearest to the one wanted. */

import { aspectOf } from "../api/fields";
import type { Hit } from "../api/types";

const GAP = 4;
const HEADING_HEIGHT = 52;
// A panorama or a strip is cropped, lest it shrink its row or become too thin to press.
const NARROWEST = 0.5;
const WIDEST = 2.8;

export interface Section {
  heading: string | null;
  hits: Hit[];
}

export interface Box {
  top: number;
  left: number;
  width: number;
  height: number;
}

export type Tile = Box & { hit: Hit; rank: number };

export interface Layout {
  tiles: Tile[];
  headings: (Box & { text: string })[];
  height: number;
}

export function layOut(sections: Section[], width: number): Layout {
  const wanted = Math.min(Math.max(width / 5.8, 116), 260);
  const layout: Layout = { tiles: [], headings: [], height: 0 };
  for (const { heading, hits } of sections) {
    if (heading) {
      const top = layout.height;
      layout.headings.push({ text: heading, top, left: 0, width, height: HEADING_HEIGHT });
      layout.height += HEADING_HEIGHT;
    }
    for (const row of rowsOf(hits, width, wanted)) {
      let left = 0;
      for (const hit of row.hits) {
        const tileWidth = shapeOf(hit) * row.height;
        const [rank, top] = [layout.tiles.length, layout.height];
        layout.tiles.push({ hit, rank, top, left, width: tileWidth, height: row.height });
        left += tileWidth + GAP;
      }
      layout.height += Math.round(row.height) + GAP;
    }
  }
  return layout;
}

/** Those of `boxes`, which run from top to bottom, that reach into the band. */
export function within<B extends Box>(boxes: B[], top: number, bottom: number): B[] {
  return boxes.slice(
    firstWhere(boxes, (box) => box.top + box.height > top),
    firstWhere(boxes, (box) => box.top >= bottom),
  );
}

export const styleOf = ({ top, left, width, height }: Box) => ({
  top: `${top}px`,
  left: `${left}px`,
  width: `${width}px`,
  height: `${Math.round(height)}px`,
});

const shapeOf = (hit: Hit) => Math.min(Math.max(aspectOf(hit), NARROWEST), WIDEST);

/** Greedy, so that a further page never moves a finished row. */
function* rowsOf(hits: Hit[], width: number, wanted: number) {
  const heightOf = (count: number, shapes: number) => (width - GAP * (count - 1)) / shapes;
  const misfit = (height: number) => Math.abs(Math.log(height / wanted));
  let row: Hit[] = [];
  let shapes = 0;
  let lastHeight = wanted;
  for (const hit of hits) {
    const [height, shape] = [heightOf(row.length, shapes), shapeOf(hit)];
    if (row.length && misfit(height) < misfit(heightOf(row.length + 1, shapes + shape))) {
      yield { hits: row, height };
      [row, shapes, lastHeight] = [[], 0, height];
    }
    row.push(hit);
    shapes += shape;
  }
  if (!row.length) return;
  const height = heightOf(row.length, shapes);
  const isNearlyFull = height < 1.25 * wanted;
  yield { hits: row, height: isNearlyFull ? height : Math.min(lastHeight, wanted) };
}

function firstWhere(boxes: Box[], isReached: (box: Box) => boolean): number {
  let [low, high] = [0, boxes.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isReached(boxes[middle] as Box)) high = middle;
    else low = middle + 1;
  }
  return low;
}
