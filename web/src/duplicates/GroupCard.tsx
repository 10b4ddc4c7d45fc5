import { useState } from "preact/hooks";
import { nameOf } from "../api/fields";
import { useTask } from "../api/task";
import { counted, number } from "../ui/format";
import { Failure } from "../ui/messages";
import { type Copy, duplicates, type Group } from "./api";
import { CopyTile } from "./CopyTile";

const FIRST_SHOWN = 8;

export function GroupCard({ found, onMarked }: { found: Group; onMarked: () => void }) {
  const saving = useTask();
  const [group, setGroup] = useState(found);
  const [isOpen, setOpen] = useState(false);
  const [pointedAt, setPointedAt] = useState<number | null>(null);
  const [best] = group.copies;
  if (!best) return null;

  // Tiles keep their places, whatever is chosen.
  const byId = new Map([...found.copies, ...group.copies].map((copy) => [copy.item.id, copy]));
  const copies = [...byId.values()];
  const kept = copies.filter((copy) => !copy.dismissed);
  const canBeMarked = group.count - (copies.length - kept.length) > 1;

  function setDismissed(some: Copy[], dismissed: boolean) {
    saving.run(async () => {
      const ids = some.map(({ item }) => item.id);
      await duplicates.setDismissed(ids, dismissed);
      const mark = (copy: Copy) => (ids.includes(copy.item.id) ? { ...copy, dismissed } : copy);
      setGroup((now) => ({ ...now, copies: now.copies.map(mark) }));
      onMarked();
      const heir = kept.find((copy) => !some.includes(copy));
      const losesBest = dismissed && some.includes(best as Copy) && kept.length > 2;
      if (heir && losesBest) await rank(heir, false);
    });
  }

  async function rank({ item }: Copy, isChosen: boolean) {
    const { copies, chosen } = await duplicates.setBest(item.id, isChosen);
    const ranked = new Set(copies.map(({ item }) => item.id));
    setGroup((now) => {
      const others = now.copies.filter(({ item }) => !ranked.has(item.id));
      return { ...now, chosen, copies: [...copies, ...others] };
    });
  }

  const shown = isOpen ? copies : copies.slice(0, FIRST_SHOWN);
  return (
    <section class="copy-group" aria-label={`Copies of ${nameOf(best.item)}`}>
      <header>
        <h2>{counted(group.count, "copy", "copies")}</h2>
        {kept.length === 0 && (
          <button type="button" class="button" onClick={() => setDismissed(copies, false)}>
            Undo for all
          </button>
        )}
        {kept.length > 2 && copies.length === group.count && (
          <button type="button" class="button" onClick={() => setDismissed(kept, true)}>
            None are duplicates
          </button>
        )}
      </header>
      <ul>
        {shown.map((copy) => (
          <CopyTile
            key={copy.item.id}
            copy={copy}
            best={best}
            isChosen={group.chosen}
            canBeMarked={canBeMarked}
            outline={copy === best ? byId.get(pointedAt ?? 0)?.corners : null}
            onPointed={(isOn) => setPointedAt(isOn ? copy.item.id : null)}
            onChoose={(isChosen) => saving.run(() => rank(copy, isChosen))}
            onDismiss={(dismissed) => setDismissed([copy], dismissed)}
          />
        ))}
      </ul>
      {shown.length < copies.length && (
        <button type="button" class="button" onClick={() => setOpen(true)}>
          Show {number(copies.length - shown.length)} more
        </button>
      )}
      {isOpen && copies.length < group.count && (
        <p class="muted">
          Narrow the filters to see the other {number(group.count - copies.length)}.
        </p>
      )}
      <Failure of={saving} />
    </section>
  );
}
