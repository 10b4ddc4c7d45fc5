import "./tree.css";
import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { Section } from "../facets/Section";
import { route } from "../state/route";
import { Failure } from "../ui/messages";
import { isBranch, pathIn, replaceFilter } from "./filters";
import { type Branch, type Of, usePlace, useTree } from "./requests";
import { type Row, rowsOf } from "./rows";
import { TreeRows } from "./TreeRows";

const SHORT_LEVEL = 7;
const LONG_LEVEL = 20; // from which it is quicker to type a name
const MORE_AT_ONCE = 100;

/** How many branches are listed in each that has been opened or closed. 0 stands for the top. */
const unfolded = () => signal<Record<number, number>>({});

const TREES = {
  folders: { title: "Folders", noun: "folder", sizes: unfolded() },
  units: { title: "Catalogue", noun: "unit", sizes: unfolded() },
};

interface Props {
  of?: Of;
  /** Whether it is there without branches too, though folded at first. */
  staysEmpty?: boolean;
  children?: (hasBranches: boolean) => ComponentChildren;
}

/** Folders or units with their numbers of matches. It opens to the picture in focus. */
export function Tree({ of = "folders", staysEmpty, children }: Props) {
  const { title, noun, sizes } = TREES[of];
  const resize = (id: number, size: number) => {
    sizes.value = { ...sizes.value, [id]: size };
  };
  const opened = (line: Branch[]) =>
    Object.fromEntries(line.map(({ id }) => [id, sizes.value[id] || SHORT_LEVEL]));

  const { filters, focus } = route.value;
  const [named, setNamed] = useState("");
  const toChosen = usePlace(filters.map(pathIn).findLast(Boolean) ?? null, of);
  const toFocus = usePlace(focus, of);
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
      of,
      named,
      k: named.trim() ? LONG_LEVEL + (sizes.value[0] ?? 0) : SHORT_LEVEL,
      unfold: { ...opened(toFocus.slice(0, -1)), ...sizes.value },
      keep: [...toChosen, ...toFocus].map(({ id }) => id),
    },
  );
  const rows = tree ? rowsOf(tree) : [];
  if (!(rows.length || named || loading.error.value || (tree && staysEmpty))) return null;

  function activate({ branch, parent, index }: Row) {
    if (!branch) resize(parent, index + Math.max(index, MORE_AT_ONCE));
    else if (branch.id === chosen) replaceFilter(isBranch, null);
    else replaceFilter(isBranch, branch.where, of === "units" ? { focus: branch.id } : {});
  }

  return (
    <Section title={title} startsOpen={!staysEmpty || Boolean(rows.length || named)}>
      {(named || rows.some(({ total }) => total > LONG_LEVEL)) && (
        <input
          class="field tree-finder"
          aria-label={`Find a ${noun}`}
          placeholder={`Find a ${noun}`}
          value={named}
          onInput={(event) => setNamed(event.currentTarget.value)}
        />
      )}
      {rows.length > 0 && (
        <TreeRows
          label={title}
          rows={rows}
          chosen={chosen}
          holder={holder}
          onActivate={activate}
          onFold={named.trim() ? null : (id, isOpen) => resize(id, isOpen ? SHORT_LEVEL : 0)}
        />
      )}
      {named && !rows.length && <p class="muted">No {noun} with matches has that name.</p>}
      {children?.(rows.length > 0)}
      <Failure of={loading} />
    </Section>
  );
}
