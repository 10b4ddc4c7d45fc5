import { useState } from "preact/hooks";
import { ask } from "../api/client";
import { useReply } from "../api/reply";
import { useTask } from "../api/task";
import type { Tree } from "../browsing/requests";
import { type Row, rowsOf } from "../browsing/rows";
import { TreeRows } from "../browsing/TreeRows";
import { Failure } from "../ui/messages";

const LEVEL = 50;

interface Props {
  verb: string;
  /** The text of the button that does the work without a unit. */
  without: string;
  work: (unit: number | null) => Promise<void>;
}

/** Choosing one unit from the whole tree, or by its title or identifier. */
export function UnitPicker({ verb, without, work }: Props) {
  const [named, setNamed] = useState("");
  const [unfold, setUnfold] = useState<Record<number, number>>({});
  const [chosen, setChosen] = useState<number>();
  const working = useTask();
  const body = { of: "units", named, unfold, k: unfold[0] ?? LEVEL };
  const [tree, loading] = useReply(
    (signal) => ask<Tree>("POST", "/tree", body, signal),
    [named, unfold],
  );
  const resize = (id: number, size: number) => setUnfold({ ...unfold, [id]: size });
  const activate = ({ branch, parent, index }: Row) =>
    branch ? setChosen(branch.id) : resize(parent, 2 * index);
  if (tree && !tree.total && !named)
    return <p class="muted">There are no units yet. Begin under Catalogue, in the left panel.</p>;
  return (
    <div class="unit-picker">
      <input
        class="field"
        aria-label="Find a unit"
        placeholder="Find a unit by title or identifier"
        value={named}
        onInput={(event) => setNamed(event.currentTarget.value)}
      />
      {tree?.total ? (
        <TreeRows
          label="Units"
          rows={rowsOf(tree)}
          chosen={chosen}
          holder={undefined}
          onActivate={activate}
          onFold={named.trim() ? null : (id, isOpen) => resize(id, isOpen ? LEVEL : 0)}
        />
      ) : (
        <p class="muted">{tree && "No unit has that title or identifier."}</p>
      )}
      <Failure of={loading} />
      <Failure of={working} />
      <footer class="sheet-buttons">
        <button type="button" class="button" onClick={() => working.run(() => work(null))}>
          {without}
        </button>
        <button
          type="button"
          class="button primary"
          disabled={!chosen}
          onClick={() => working.run(() => work(chosen ?? null))}
        >
          {verb}
        </button>
      </footer>
    </div>
  );
}
