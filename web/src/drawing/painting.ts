/** The brush, the fill and the eraser. Each works on pixels, and keeps the outline of the result. */

import { densified, inside, isNear, type Path, type Point, pieces, simplified } from "./geometry";
import { inkOf, paintOf, paperIn, paperOf } from "./layers";
import {
  type Drawing,
  edgesOf,
  LINE_WIDTH,
  type Mark,
  type Paper,
  transformed,
  withMarks,
} from "./model";
import { Raster } from "./raster";
import { contours, flood, reachesEdge } from "./regions";

const WIDEST_GAP = 14; // in an outline that still holds a fill

export function brushed(drawing: Drawing, path: Path, width: number, colour: string): Drawing {
  const paths = new Raster(drawing.size).stroke([path], width).outline();
  return paths.length ? withMarks(drawing, { kind: "patch", paths, colour }) : drawing;
}

/** Colour the whole outline around `point`, or outside any, up to the next lines and colours. */
export function filled(drawing: Drawing, point: Point, colour: string): Drawing {
  const { size } = drawing;
  const [x, y] = inside(point, size, 0.5);
  const seed = Math.floor(y) * size[0] + Math.floor(x);

  function regionIn(colours: Uint32Array, thickness: number): Uint8Array | null {
    const walls = inkOf(drawing, thickness).alpha();
    return walls[seed] ? null : flood(colours, walls, size[0], seed, Math.ceil(thickness / 2) + 1);
  }

  function outlined(thickness: number): Uint8Array | null {
    const region = regionIn(new Uint32Array(size[0] * size[1]), thickness);
    return region && !reachesEdge(region, size) ? region : null;
  }

  // Thin walls let the colour into narrow places. Thick ones close the gaps that a hand leaves.
  const paint = new Uint32Array(paintOf(drawing).rgba().buffer);
  const region =
    outlined(LINE_WIDTH) ??
    outlined(WIDEST_GAP) ??
    regionIn(paint, WIDEST_GAP) ??
    regionIn(paint, LINE_WIDTH);
  if (!region) return drawing;
  const rings = contours(region, size).map((ring) => simplified(ring, 0.8));
  // Growing it a little covers the blurred edge of the next colour.
  const grown = new Raster(size).fill([{ paths: rings }]).stroke(rings, 2);
  return withMarks(drawing, { kind: "patch", paths: grown.outline(), colour });
}

/** Lines are cut, and patches and paper lose a part. An area goes when its edge is touched. */
export function erased(drawing: Drawing, path: Path, width: number): Drawing {
  const isRubbed = (point: Point) => isNear(point, path, width / 2);

  /** Whether there was anything to rub out. */
  function rub(raster: Raster): boolean {
    const before = raster.alpha();
    const after = raster.erasing().stroke([path], width).alpha();
    return after.some((alpha, pixel) => alpha !== before[pixel]);
  }

  function restOf(paper: Paper): Paper {
    const raster = paperIn(drawing, paper.type);
    return rub(raster) ? paperOf(raster, paper) : paper;
  }

  function remainsOf(mark: Mark): Mark[] {
    if (mark.kind === "patch") {
      const raster = new Raster(drawing.size).fill([mark]);
      if (!rub(raster)) return [mark];
      const paths = raster.outline();
      return paths.length ? [transformed({ ...mark, paths })] : [];
    }
    const edges = edgesOf(mark).map((edge) => densified(edge, 2));
    if (!edges.some((edge) => edge.some(isRubbed))) return [mark];
    if (mark.kind !== "line") return [];
    return edges
      .flatMap((edge) => pieces(edge, isRubbed))
      .map((piece) => transformed({ ...mark, paths: [simplified(piece)] }));
  }

  const marks = drawing.marks.flatMap(remainsOf);
  const paper = drawing.paper && restOf(drawing.paper);
  const isSame = paper === drawing.paper && marks.length === drawing.marks.length;
  return isSame && marks.every((mark, index) => mark === drawing.marks[index])
    ? drawing
    : { ...drawing, marks, paper };
}
