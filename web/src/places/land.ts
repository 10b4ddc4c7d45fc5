/** The countries of Natural Earth (public domain), which come with the page. */

import { feature } from "topojson-client";
import type { GeometryCollection, Topology } from "topojson-specification";
import address from "world-atlas/countries-50m.json?url";
import type { Point } from "./api";
import { unbroken } from "./areas";

/** Polygons, each an outline and its holes. */
export async function landOf(signal: AbortSignal): Promise<Point[][][]> {
  const world: Topology<{ countries: GeometryCollection }> = await (
    await fetch(address, { signal })
  ).json();
  return feature(world, world.objects.countries)
    .features.flatMap(({ geometry }) => {
      if (geometry.type === "MultiPolygon") return geometry.coordinates;
      return geometry.type === "Polygon" ? [geometry.coordinates] : [];
    })
    .map((rings) => rings.map((ring) => closed(ring.map(([x, y]) => [y, x] as Point))));
}

/** Antarctica's coast ends a turn away from where it starts, so it is closed through the pole. */
function closed(ring: Point[]): Point[] {
  const points = unbroken(ring);
  const [start = 0, end = 0] = [points[0]?.[1], points.at(-1)?.[1]];
  return Math.abs(end - start) < 180 ? points : [...points, [-90, end], [-90, start]];
}
