/** A drawing as JSON, for files and for the browser's storage. */

import { type Drawing, KINDS, LONGER_SIDE, type Mark, type Paper } from "./model";

const FORMAT = "findsight-drawing-1";
const PNG_START = "iVBORw0KGg"; // in Base64
const FARTHEST = 100 * LONGER_SIDE;

export const serialised = (drawing: Drawing): string =>
  JSON.stringify({ format: FORMAT, ...drawing });

/** Null for anything but a whole drawing. */
export function parsed(text: string): Drawing | null {
  try {
    const { format, size, marks, paper, photo } = JSON.parse(text);
    const isWhole =
      format === FORMAT &&
      isPoint(size) &&
      size.every((side: number) => Number.isInteger(side) && side > 0 && side <= LONGER_SIDE) &&
      marks.every(isMark) &&
      (!paper || isPaper(paper)) &&
      (!photo || (photo.source.id && Number.isFinite(photo.detail)));
    return isWhole ? { size, marks, paper, photo } : null;
  } catch {
    return null; // not JSON, or JSON of another shape
  }
}

const isPoint = (point: number[]): boolean =>
  point.length === 2 && point.every((n) => Number.isFinite(n) && Math.abs(n) < FARTHEST);

const isPaper = ({ type, png }: Paper): boolean =>
  ["sketch", "paint"].includes(type) && png.startsWith(PNG_START);

const isMark = ({ kind, paths, colour }: Mark): boolean =>
  KINDS.includes(kind) &&
  paths.length > 0 &&
  paths.every((path) => path.length > 0 && path.every(isPoint)) &&
  (kind !== "patch" || /^#[\da-f]{6}$/.test(colour ?? ""));
