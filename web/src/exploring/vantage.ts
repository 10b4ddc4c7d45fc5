/** Which part of the overview is shown, as `route.at` holds it. */

import { computed } from "@preact/signals";
import { go, route } from "../state/route";
import type { Overview } from "./requests";
import { isPortrait, type Point } from "./space";

interface Vantage {
  level: number;
  /** As shares of the map's columns and rows. */
  middle: Point;
  /** The column and row of the cell whose pictures are listed. */
  open: Point | null;
}

const PRECISION = 1000;

/** The level that fills the window without scrolling. */
export const homeLevel = computed(() => (isPortrait.value ? 1 : 2));

const at = computed(() => route.value.at);

export const vantage = computed((): Vantage => {
  const numbers = /^\d+(_\d+){2,4}$/.test(at.value) ? at.value.split("_").map(Number) : [];
  const [level = homeLevel.value, x = PRECISION / 2, y = PRECISION / 2, column, row] = numbers;
  const open: Point | null = column === undefined || row === undefined ? null : [column, row];
  return { level, middle: [x / PRECISION, y / PRECISION], open };
});

export function look(change: Partial<Vantage>, { replace = false } = {}): void {
  const { level, middle, open } = { ...vantage.value, ...change };
  const shares = middle.map((share) => Math.round(PRECISION * Math.max(share, 0)));
  go({ at: [level, ...shares, ...(open ?? [])].join("_") }, { replace });
}

export const canZoom = ({ level, levels }: Overview, by: number): boolean =>
  by > 0 ? level + by < levels : level + by >= homeLevel.value;

/** Towards `middle`, or else the open cell, or else the middle as it is. */
export function zoom(overview: Overview, by: number, middle?: Point): void {
  if (!canZoom(overview, by)) return;
  const { open, middle: present } = vantage.value;
  const cell = open && middleOf(overview, ...open);
  look({ level: overview.level + by, middle: middle ?? cell ?? present, open: null });
}

export const middleOf = ({ columns, rows }: Overview, column: number, row: number): Point => [
  (column + 0.5) / columns,
  (row + 0.5) / rows,
];

/** Between the map's axes and the screen's. A tall window shows the map on its side. */
export const turned = ([x, y]: Point): Point => (isPortrait.value ? [y, x] : [x, y]);
