/** Holds a picture still when the layout changes, and brings it back with Back and Forward. */

import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { searchText } from "../state/results";
import { step } from "../state/route";
import { placeIn, rememberPlace, topOf } from "../state/scrolling";
import { type Layout, type Tile, within } from "./layout";
import { scrolledTo } from "./viewport";

/** Returns a function that makes a tile the one to hold, such as one that is being pressed. */
export function useKeptPlace(ref: RefObject<HTMLElement | null>, layout: Layout, search: string) {
  const now = step.value;
  const ownStep = search === searchText.value ? now : null;
  const noteScrolling = useRef<(() => void) | null>(null);
  noteScrolling.current?.(); // before a new layout is in the document and clamps the scrolling

  function hold({ hit, rank, top }: Tile) {
    const offset = top - (ref.current ? scrolledTo(ref.current) : 0);
    rememberPlace({ search, id: hit.id, rank, offset }, ownStep);
  }

  useLayoutEffect(() => {
    const [grid, { tiles }] = [ref.current, layout];
    const scroller = grid?.parentElement;
    if (!grid || !scroller || !tiles.length) return;
    const place = placeIn(search, now);
    const tile = tiles.find(({ hit }) => hit.id === place.id) ?? tiles[place.rank] ?? tiles.at(-1);
    const drift =
      tile && place.id !== null ? tile.top - place.offset - scrolledTo(grid) : -scroller.scrollTop;
    if (Math.abs(drift) >= 1) scroller.scrollBy({ top: drift });
    rememberPlace(place, ownStep);

    let known = scroller.scrollTop;
    const note = () => {
      if (scroller.scrollTop === known) return;
      known = scroller.scrollTop;
      const top = scrolledTo(grid);
      const [topmost] = within(tiles, top, top + scroller.clientHeight);
      if (known > 0 && topmost) hold(topmost);
      else rememberPlace(topOf(search), ownStep);
    };
    noteScrolling.current = note;
    scroller.addEventListener("scroll", note, { passive: true });
    return () => scroller.removeEventListener("scroll", note);
  }, [layout, search, now, ownStep]);

  return hold;
}
