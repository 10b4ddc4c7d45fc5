import "./tree.css";
import { signal } from "@preact/signals";
import { useLayoutEffect, useState } from "preact/hooks";
import { Section } from "../facets/Section";
import { route } from "../state/route";
import { Failure } from "../ui/messages";
import { isBranch, pathIn, replaceFilter } from "./filters";
import { type Branch, usePlace, useTree } from "./requests";
import { type Row, rowsOf } from "./rows";
import { TreeRows } from "./TreeRows";

const SHORT_LEVEL = 7;
const LONG_LEVEL = 20; // from which it is quicker to type a name
const MORE_AT_ONCE = 100;

/** How many branches are listed in each that has been opened or closed. 0 stands for the top. */
const sizes = signal<Record<number, number>>({});

function resize(id: number, size: number): void {
  sizes.value = { ...sizes.value, [id]: size };
}

const opened = (line: Branch[]) =>
  Object.fromEntries(line.map(({ id }) => [id, sizes.value[id] || SHORT_LEVEL]));

/** Folders and documents with their numbers of matches. It opens to the picture in focus. */
export function Tree() {
  const { filters, focus } = route.value;
  const [named, setNamed] = useState("");
  const toChosen = usePlace(filters.map(pathIn).findLast(Boolean) ?? null);
  const toFocus = usePlace(focus);
  const [chosen, holder] = [toChosen.at(-1)?.id, toFocus.at(-1)?.id];

  // The way to a chosen branch stays open. That to the focus closes again when the focus moves on.
  useLayoutEffect(() => {
    sizes.value = { ...sizes.value, ...opened(toChosen) };
  }, [chosen]);
  useLayoutEffect(() => {
    const isInTheWay = (id: string) => toFocus.slice(0, -1).some((above) => above.id === +id);
    const others = Object.entries(sizes.value).filter(([id, size]) => size || !isInTheWay(id));
    sizes.value = Object.fromEntries(others);
  }, [holder]);

  // Counted without the chosen branch's own filter, or there would be no way to its siblings.
  const [tree, loading] = useTree(
    filters.filter((filter) => !isBranch(filter)),
    {
      named,
      k: named.trim() ? LONG_LEVEL + (sizes.value[0] ?? 0) : SHORT_LEVEL,
      unfold: { ...opened(toFocus.slice(0, -1)), ...sizes.value },
      keep: [...toChosen, ...toFocus].map(({ id }) => id),
    },
  );
  const rows = tree ? rowsOf(tree) : [];
  if (!(rows.length || named || loading.error.value)) return null;

  function activate({ branch, parent, index }: Row) {
    if (!branch) resize(parent, index + Math.max(index, MORE_AT_ONCE));
    else replaceFilter(isBranch, branch.id === chosen ? null : branch.where);
  }

  return (
    <Section title="Folders">
      {(named || rows.some(({ total }) => total > LONG_LEVEL)) && (
        <input
          class="field tree-finder"
          aria-label="Find a folder"
          placeholder="Find a folder"
          value={named}
          onInput={(event) => setNamed(event.currentTarget.value)}
        />
      )}
      {rows.length > 0 && (
        <TreeRows
          rows={rows}
          chosen={chosen}
          holder={holder}
          onActivate={activate}
          onFold={named.trim() ? null : (id, isOpen) => resize(id, isOpen ? SHORT_LEVEL : 0)}
        />
      )}
      {named && !rows.length && <p class="muted">No folder with matches has that name.</p>}
      <Failure of={loading} />
    </Section>
  );
}
