import "./grid.css";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { route } from "../state/route";
import { tileAfterKey } from "./keys";
import { layOut, type Section, styleOf, within } from "./layout";
import { Thumbnail } from "./Thumbnail";
import { useScrollAnchor, useViewport } from "./viewport";

interface Props {
  sections: Section[];
  /** Called after every render for as long as the end is within two screens. */
  onNearEnd: () => void;
}

/** Only the tiles within a screen of the viewport are in the document. */
export function Grid({ sections, onNearEnd }: Props) {
  const ref = useRef<HTMLElement>(null);
  const { top, width, height } = useViewport(ref);
  const layout = useMemo(() => layOut(width ? sections : [], width), [sections, width]);
  useScrollAnchor(ref, layout);
  useEffect(() => {
    if (width && top + 3 * height > layout.height) onNearEnd();
  });

  // One tile is the grid's tab stop. It stays in the document, or scrolling would drop the focus.
  const [stopId, setStopId] = useState<number | null>(null);
  const stop = useMemo(
    () => layout.tiles.find((tile) => tile.hit.id === stopId) ?? layout.tiles[0],
    [layout, stopId],
  );
  const band = [top - height, top + 2 * height] as const;
  const tiles = within(layout.tiles, ...band);
  if (stop && !tiles.includes(stop)) tiles.splice(stop.top < top ? 0 : tiles.length, 0, stop);

  const focusStop = () => ref.current?.querySelector<HTMLElement>("a[tabindex='0']")?.focus();
  useLayoutEffect(() => {
    if (ref.current?.contains(document.activeElement)) focusStop();
  }, [stopId]);

  // Closing the viewer leaves the focus on the picture that it showed last.
  const { view } = route.value;
  const lastViewed = useRef<number | null>(null);
  useLayoutEffect(() => {
    const id = view ?? lastViewed.current;
    lastViewed.current = view;
    if (id === null) return;
    setStopId(id);
    if (view === null) focusStop();
  }, [view]);

  function moveFocus(event: KeyboardEvent) {
    const next = stop && !event.altKey && tileAfterKey(event.key, stop, layout.tiles);
    if (!next) return;
    event.preventDefault();
    setStopId(next.hit.id);
  }

  return (
    <section
      ref={ref}
      class="grid"
      aria-label="Pictures"
      style={{ height: `${layout.height}px` }}
      onKeyDown={moveFocus}
    >
      {within(layout.headings, ...band).map((heading) => (
        <h2 key={`heading ${heading.top}`} style={styleOf(heading)}>
          {heading.text}
        </h2>
      ))}
      {tiles.map((tile) => (
        <Thumbnail key={tile.hit.id} tile={tile} isTabStop={tile === stop} onFocus={setStopId} />
      ))}
    </section>
  );
}
