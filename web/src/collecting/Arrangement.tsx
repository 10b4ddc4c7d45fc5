import "./arrangement.css";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { address, api } from "../api/client";
import { nameOf } from "../api/fields";
import { useTask } from "../api/task";
import type { Item } from "../api/types";
import { number } from "../ui/format";
import { Icon } from "../ui/Icon";
import { useDragging } from "./dragging";

const AT_ONCE = 60;

interface Props {
  label: string;
  ids: number[];
  /** `before` is null at the end. */
  onMove: (id: number, before: number | null) => void;
  onRemove: (ids: number[]) => void;
  /** Told of those that have left the library. */
  onGone?: (ids: number[]) => void;
  onPick?: (id: number) => void;
}

export function moved(ids: number[], id: number, before: number | null): number[] {
  const others = ids.filter((other) => other !== id);
  return others.toSpliced(before === null ? others.length : others.indexOf(before), 0, id);
}

/** Pictures that can be put in order by mouse, finger or keys. */
export function Arrangement({ label, ids, onMove, onRemove, onGone, onPick }: Props) {
  const list = useRef<HTMLUListElement>(null);
  const [limit, setLimit] = useState(AT_ONCE);
  const items = useItems(ids.slice(0, limit), onGone);
  const [said, setSaid] = useState("");

  function moveTo(id: number, place: number) {
    if (place === ids.indexOf(id)) return;
    onMove(id, ids.filter((other) => other !== id)[place] ?? null);
    setSaid(`Now number ${number(place + 1)} of ${number(ids.length)}`);
  }
  const drag = useDragging(list, moveTo);
  const shown = ids.slice(0, limit);
  if (drag && shown.includes(drag.id))
    shown.splice(drag.place, 0, ...shown.splice(shown.indexOf(drag.id), 1));

  // One picture is the tab stop. It takes the keyboard again after a key has moved it.
  const [chosen, setChosen] = useState<number>();
  const stop = shown.find((id) => id === chosen) ?? shown[0];
  const wasKeyPressed = useRef(false);
  useLayoutEffect(() => {
    if (wasKeyPressed.current) list.current?.querySelector<HTMLElement>("[tabindex='0']")?.focus();
    wasKeyPressed.current = false;
  });

  function onKeyDown(event: KeyboardEvent, id: number) {
    const place = ids.indexOf(id);
    const target = placeAfterKey(event.key, place, shown.length, list.current);
    if (event.key === "Delete" || event.key === "Backspace") {
      setChosen(ids[place + 1] ?? ids[place - 1]);
      onRemove([id]);
    } else if (target === undefined || event.altKey) return;
    else if (event.shiftKey) moveTo(id, target);
    else setChosen(ids[target]);
    event.preventDefault();
    wasKeyPressed.current = true;
  }

  return (
    <div class="arrangement">
      <ul ref={list} aria-label={label}>
        {shown.map((id) => {
          const item = items.get(id);
          const name = item ? nameOf(item) : "Loading";
          return (
            <li key={id} data-item={id} class={id === drag?.id ? "dragged" : undefined}>
              <button
                type="button"
                class="thumb"
                title={name}
                aria-label={name}
                aria-description="Shift and an arrow key move it. Delete takes it out."
                tabIndex={id === stop ? 0 : -1}
                onFocus={() => setChosen(id)}
                onClick={() => onPick?.(id)}
                onKeyDown={(event) => onKeyDown(event, id)}
              >
                {item && <img src={address.preview(item)} alt="" draggable={false} />}
              </button>
              <button
                type="button"
                class="take-out"
                aria-label={`Take out ${name}`}
                tabIndex={-1}
                onClick={() => onRemove([id])}
              >
                <Icon name="close" />
              </button>
            </li>
          );
        })}
        {ids.length > limit && (
          <li>
            <button type="button" class="more" onClick={() => setLimit(2 * limit)}>
              {number(ids.length - limit)} more
            </button>
          </li>
        )}
      </ul>
      <span aria-live="polite">{said}</span>
    </div>
  );
}

function placeAfterKey(key: string, place: number, count: number, list: HTMLElement | null) {
  const cells = [...(list?.children ?? [])] as HTMLElement[];
  const row = cells.filter((cell) => cell.offsetTop === cells[0]?.offsetTop).length;
  const steps = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -row, ArrowDown: row };
  const step = ({ ...steps, Home: -count, End: count } as Record<string, number>)[key];
  return step && Math.max(0, Math.min(count - 1, place + step));
}

function useItems(ids: number[], onGone?: (ids: number[]) => void): Map<number, Item> {
  const [items, setItems] = useState(new Map<number, Item>());
  const loading = useTask();
  const unknown = ids.filter((id) => !items.has(id));
  useEffect(() => {
    if (!unknown.length) return;
    loading.run(async (signal) => {
      const all = new Map(items);
      for (const item of await api.items(unknown, signal)) all.set(item.id, item);
      setItems(all);
      const gone = unknown.filter((id) => !all.has(id));
      if (gone.length) onGone?.(gone);
    });
  }, [unknown.join()]);
  return items;
}
