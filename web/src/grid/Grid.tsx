import "./grid.css";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { go, route } from "../state/route";
import { isPlainKey } from "../ui/keys";
import { tileAfterKey } from "./keys";
import { layOut, type Section, styleOf, within } from "./layout";
import { useKeptPlace } from "./place";
import { Thumbnail } from "./Thumbnail";
import { useViewport } from "./viewport";

const EARLY_SHARE = 0.1; // of the height; long lists get long pages, which take longer to come

interface Props {
  sections: Section[];
  /** The search that the sections answer, as JSON. */
  search: string;
  /** Called after every render for as long as the end is near. */
  onNearEnd: () => void;
}

/** Only the tiles within a screen of the viewport are in the document. */
export function Grid({ sections, search, onNearEnd }: Props) {
  const ref = useRef<HTMLElement>(null);
  const { top, width, height } = useViewport(ref);
  const layout = useMemo(() => layOut(width ? sections : [], width), [sections, width]);
  const hold = useKeptPlace(ref, layout, search);
  useEffect(() => {
    if (width && top + 3 * height > (1 - EARLY_SHARE) * layout.height) onNearEnd();
  });

  // One tile is the grid's tab stop. It stays in the document, or scrolling would drop the focus.
  const { view, focus } = route.value;
  const [chosen, setChosen] = useState<{ id: number; search: string } | null>(null);
  const choose = useMemo(() => (id: number) => setChosen({ id, search }), [search]);
  const stopId = chosen?.search === search ? chosen.id : focus;
  const stop = useMemo(
    () => layout.tiles.find((tile) => tile.hit.id === stopId) ?? layout.tiles[0],
    [layout, stopId],
  );
  const band = [top - height, top + 2 * height] as const;
  const tiles = within(layout.tiles, ...band);
  if (stop && !tiles.includes(stop)) tiles.splice(stop.top < top ? 0 : tiles.length, 0, stop);

  const hasKeyboard = () => ref.current?.contains(document.activeElement);
  const focusStop = (options?: FocusOptions) =>
    ref.current?.querySelector<HTMLElement>("a[tabindex='0']")?.focus(options);
  const hadKeyboard = hasKeyboard();
  const isRevealing = useRef(false);
  useLayoutEffect(() => {
    if (isRevealing.current) focusStop();
    else if (hadKeyboard && !hasKeyboard()) focusStop({ preventScroll: true });
    isRevealing.current = false;
  });
  function reveal(id: number) {
    isRevealing.current = true;
    choose(id);
  }

  // Closing the viewer leaves the focus on the picture that it showed last.
  const lastViewed = useRef<number | null>(null);
  useLayoutEffect(() => {
    const id = lastViewed.current;
    lastViewed.current = view;
    if (view === null && id !== null && layout.tiles.some(({ hit }) => hit.id === id)) reveal(id);
  }, [view]);

  function onKeyDown(event: KeyboardEvent) {
    if (!stop || !isPlainKey(event)) return;
    if (event.key === "i") return go({ focus: focus === stop.hit.id ? null : stop.hit.id });
    if (event.key === "Escape" && focus !== null) return go({ focus: null });
    const next = tileAfterKey(event.key, stop, layout.tiles, height);
    if (!next) return;
    event.preventDefault();
    reveal(next.hit.id);
    if (focus !== null) go({ focus: next.hit.id }, { replace: true });
  }

  /** The panel that a click opens narrows the grid, around the picture that was clicked. */
  function holdPressed({ target }: PointerEvent) {
    const id = Number((target as Element).closest<HTMLElement>(".tile")?.dataset.item);
    const pressed = tiles.find(({ hit }) => hit.id === id);
    if (pressed) hold(pressed);
  }

  return (
    <section
      ref={ref}
      class="grid"
      aria-label="Pictures"
      style={{ height: `${layout.height}px` }}
      onKeyDown={onKeyDown}
      onPointerDown={holdPressed}
    >
      {within(layout.headings, ...band).map((heading) => (
        <h2 key={`heading ${heading.top}`} style={styleOf(heading)}>
          {heading.text}
        </h2>
      ))}
      {tiles.map((tile) => (
        <Thumbnail key={tile.hit.id} tile={tile} isTabStop={tile === stop} onFocus={choose} />
      ))}
    </section>
  );
}
