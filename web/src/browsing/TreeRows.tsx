import { useEffect, useRef, useState } from "preact/hooks";
import { listed, number } from "../ui/format";
import { Icon } from "../ui/Icon";
import type { Row, Twig } from "./rows";

interface Props<R> {
  label?: string;
  rows: R[];
  chosen: number | undefined;
  /** The branch that holds the picture in focus. */
  holder: number | undefined;
  onActivate: (row: R) => void;
  /** Null where the rows are a flat list. */
  onFold: ((id: number, isOpen: boolean) => void) | null;
}

/** One stop for Tab, inside which the arrows move, open and close. */
export function TreeRows<R extends Row<Twig>>(props: Props<R>) {
  const { label = "Folders", rows, chosen, holder, onActivate, onFold } = props;
  const list = useRef<HTMLDivElement>(null);
  const [stopKey, setStopKey] = useState("");
  const stop = rows.find(({ key }) => key === stopKey) ?? rows[0];
  const canFold = ({ branch }: R) => Boolean(onFold && branch?.branches);

  const showsHolder = rows.some(({ branch }) => branch?.id === holder);
  useEffect(() => {
    list.current?.querySelector("[aria-current=location]")?.scrollIntoView({ block: "nearest" });
  }, [holder, showsHolder]);

  const moveTo = (place: number) => list.current?.querySelectorAll("div")[place]?.focus();
  const fold = ({ branch, isOpen }: R) => branch && onFold?.(branch.id, !isOpen);

  function activate(row: R, place: number) {
    if (!row.branch) moveTo(place - 1); // this row is about to go
    onActivate(row);
  }

  function onKeyDown(event: KeyboardEvent, row: R, place: number) {
    const parent = rows.findIndex(({ branch }) => branch?.id === row.parent);
    const action = {
      ArrowDown: () => moveTo(place + 1),
      ArrowUp: () => moveTo(place - 1),
      ArrowRight: () => (row.isOpen ? moveTo(place + 1) : canFold(row) && fold(row)),
      ArrowLeft: () => (row.isOpen ? fold(row) : moveTo(parent)),
      Home: () => moveTo(0),
      End: () => moveTo(rows.length - 1),
      Enter: () => activate(row, place),
      " ": () => activate(row, place),
    }[event.key];
    if (!action || event.altKey || event.metaKey) return;
    event.preventDefault();
    action();
  }

  function onClick({ target }: MouseEvent, row: R, place: number) {
    if (canFold(row) && (target as Element).closest(".tree-knob")) fold(row);
    else activate(row, place);
  }

  return (
    <div ref={list} class="tree" role="tree" aria-label={label}>
      {rows.map((row, place) => (
        <div
          key={row.key}
          role="treeitem"
          tabIndex={row === stop ? 0 : -1}
          title={row.branch?.path ?? listed(row.branch?.name, row.branch?.level)}
          style={{ "--depth": row.depth }}
          aria-level={row.depth + 1}
          aria-posinset={row.index + 1}
          aria-setsize={row.total}
          aria-expanded={canFold(row) ? row.isOpen : undefined}
          aria-selected={row.branch !== null && row.branch.id === chosen}
          aria-current={row.branch !== null && row.branch.id === holder && "location"}
          onFocus={() => setStopKey(row.key)}
          onKeyDown={(event) => onKeyDown(event, row, place)}
          onClick={(event) => onClick(event, row, place)}
        >
          <span class="tree-knob">
            {canFold(row) && <Icon name="next" />}
            {row.branch?.kind === "document" && <Icon name="copies" />}
          </span>
          {row.branch ? (
            <>
              <span class="clipped">{row.branch.name}</span>{" "}
              <span class="facet-count">{number(row.branch.count)}</span>
            </>
          ) : (
            <span class="facet-more">{number(row.total - row.index)} more</span>
          )}
        </div>
      ))}
    </div>
  );
}
