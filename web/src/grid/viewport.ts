/** The part of the grid that its scrolling parent shows. The parent must be positioned. */

import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

type Grid = RefObject<HTMLElement | null>;

export const scrolledTo = (grid: HTMLElement) =>
  (grid.parentElement?.scrollTop ?? 0) - grid.offsetTop;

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
