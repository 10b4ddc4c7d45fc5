/** Sizes, places and arrow keys, for pictures that do not stand in rows. */

import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { ARROWS } from "../ui/keys";
import { isModified } from "../ui/Link";
import { media } from "../ui/media";

export type Point = [x: number, y: number];

const SIDEWAYS_COST = 2.5;

/** Grids follow the window and not the room that is left, or each panel would reshuffle them. */
export const isPortrait = media("(orientation: portrait)");

/** The style of a cell in an `.explore-grid`, whose own style names `--columns` and `--rows`. */
export const cellStyle = (column: number, row: number) => ({ "--x": column, "--y": row });

/** Moves the keyboard to the nearest picture in the direction of an arrow key. */
export function followArrows(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
  const direction = ARROWS[event.key];
  if (!direction || isModified(event) || !(event.target instanceof Element)) return;
  event.preventDefault();
  const [x, y] = middleOf(event.target.closest(".explore-tile") ?? event.target);
  let nearest = { cost: Number.POSITIVE_INFINITY, thumb: null as HTMLElement | null };
  for (const thumb of event.currentTarget.querySelectorAll<HTMLElement>(".thumb")) {
    const [toX, toY] = middleOf(thumb);
    const ahead = (toX - x) * direction[0] + (toY - y) * direction[1];
    const aside = Math.abs((toX - x) * direction[1] + (toY - y) * direction[0]);
    const cost = ahead + SIDEWAYS_COST * aside;
    if (ahead > 1 && cost < nearest.cost) nearest = { cost, thumb };
  }
  nearest.thumb?.focus();
}

export function useSize(ref: RefObject<HTMLElement | null>): Point {
  const [size, setSize] = useState<Point>([0, 0]);
  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return;
    const measure = () => setSize([element.clientWidth, element.clientHeight]);
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, [ref]);
  return size;
}

function middleOf(element: Element): Point {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}
