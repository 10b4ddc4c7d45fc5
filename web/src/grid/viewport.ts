/** The part of the grid that its scrolling parent shows. The parent must be positioned. */

import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Layout, within } from "./layout";

type Grid = RefObject<HTMLElement | null>;

const scrolledTo = (grid: HTMLElement) => (grid.parentElement?.scrollTop ?? 0) - grid.offsetTop;

export function useViewport(ref: Grid) {
  const [viewport, setViewport] = useState({ top: 0, width: 0, height: 0 });
  useLayoutEffect(() => {
    const grid = ref.current;
    const scroller = grid?.parentElement;
    if (!grid || !scroller) return;
    const measure = () =>
      setViewport({
        top: scrolledTo(grid),
        width: grid.clientWidth,
        height: scroller.clientHeight,
      });
    const observer = new ResizeObserver(measure);
    observer.observe(scroller);
    scroller.addEventListener("scroll", measure, { passive: true });
    measure();
    return () => {
      observer.disconnect();
      scroller.removeEventListener("scroll", measure);
    };
  }, [ref]);
  return viewport;
}

/** Hold the topmost picture still when new pictures or a new width change the layout. */
export function useScrollAnchor(ref: Grid, layout: Layout): void {
  const previous = useRef(layout);
  // Read before the new layout is in the document, since a shorter one clamps the scrolling.
  const top = ref.current ? scrolledTo(ref.current) : 0;
  useLayoutEffect(() => {
    const [anchor] = within(previous.current.tiles, top, Number.POSITIVE_INFINITY);
    previous.current = layout;
    const moved = top > 0 && layout.tiles.find((tile) => tile.hit.id === anchor?.hit.id);
    const grid = ref.current;
    if (!grid || !anchor || !moved) return;
    const drift = top + moved.top - anchor.top - scrolledTo(grid);
    if (drift) grid.parentElement?.scrollBy({ top: drift });
  }, [layout]);
}
