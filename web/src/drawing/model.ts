/** A drawing is a list of outlines, so that any of it can be moved. It is never changed in place. */

import type { Example } from "../state/route";
import {
  type Box,
  boundsOf,
  contains,
  cornersOf,
  densified,
  encloses,
  isNear,
  type Path,
  type Point,
  type Size,
  type Transform,
} from "./geometry";

export const LONGER_SIDE = 600;
export const LINE_WIDTH = 3;
export const KINDS = ["patch", "line", "unknown", "unwanted"] as const; // from the bottom up

export interface Mark {
  kind: (typeof KINDS)[number];
  /** A line's pieces, a patch's rings, or an area's corners. */
  paths: Path[];
  colour?: string;
  isTraced?: boolean;
}

/** Lines or paint that came as pixels, and cover the canvas. */
export interface Paper {
  type: "sketch" | "paint";
  /** In Base64. */
  png: string;
  /** The picture that it was made from. */
  upload?: string;
}

export interface Drawing {
  size: Size;
  marks: Mark[];
  paper?: Paper;
  /** Where the traced marks come from. */
  photo?: { source: Example; detail: number };
}

export function sizeFor(aspect: number): Size {
  const shorter = Math.max(1, Math.round(LONGER_SIDE * Math.min(aspect, 1 / aspect)));
  return aspect >= 1 ? [LONGER_SIDE, shorter] : [shorter, LONGER_SIDE];
}

export const BLANK: Drawing = { size: sizeFor(4 / 3), marks: [] };

export const isBlank = ({ marks, paper }: Drawing): boolean => !marks.length && !paper;

export const marksOf = ({ marks }: Drawing, kind: Mark["kind"]): Mark[] =>
  marks.filter((mark) => mark.kind === kind);

export const pathsOf = (marks: Mark[]): Path[] => marks.flatMap((mark) => mark.paths);

export const extentOf = (...marks: Mark[]): Box => boundsOf(pathsOf(marks).flat());

const tenths = (value: number) => Math.round(value * 10) / 10;

/** Tenths are finer than a screen shows, and keep files and requests small. */
export const transformed = (mark: Mark, transform: Transform = (point) => point): Mark => ({
  ...mark,
  paths: mark.paths.map((path) => path.map(transform).map(([x, y]) => [tenths(x), tenths(y)])),
});

export const withMarks = (drawing: Drawing, ...added: Mark[]): Drawing => ({
  ...drawing,
  marks: [...drawing.marks, ...added.map((mark) => transformed(mark))],
});

export const without = (drawing: Drawing, removed: Mark[]): Drawing => ({
  ...drawing,
  marks: drawing.marks.filter((mark) => !removed.includes(mark)),
});

/** On a canvas of another size, where each mark keeps its place relative to the edges. */
export function stretched(drawing: Drawing, size: Size): Drawing {
  const [across, down] = [size[0] / drawing.size[0], size[1] / drawing.size[1]];
  const stretch: Transform = ([x, y]) => [x * across, y * down];
  return { ...drawing, size, marks: drawing.marks.map((mark) => transformed(mark, stretch)) };
}

/** Only what was drawn by hand. */
export const withoutPicture = ({ size, marks }: Drawing): Drawing => ({
  size,
  marks: marks.filter((mark) => !mark.isTraced),
});

/** The topmost mark at a point. An area is taken by its edge, to leave its contents in reach. */
export function markAt(drawing: Drawing, point: Point, reach: number): Mark | undefined {
  return KINDS.flatMap((kind) => marksOf(drawing, kind)).findLast((mark) =>
    mark.kind === "patch"
      ? encloses(mark.paths, point)
      : edgesOf(mark).some((path) => isNear(point, path, reach)),
  );
}

/** The marks of which more than half lies in the box. */
export const marksIn = ({ marks }: Drawing, box: Box): Mark[] =>
  marks.filter((mark) => {
    const points = mark.paths.flatMap((path) => densified(path, 10));
    return points.filter((point) => contains(box, point)).length > points.length / 2;
  });

/** An area stays upright however its corners are turned. */
export function edgesOf(mark: Mark): Path[] {
  if (mark.kind === "line" || mark.kind === "patch") return mark.paths;
  const corners = cornersOf(extentOf(mark));
  return [[...corners, ...corners.slice(0, 1)]];
}
