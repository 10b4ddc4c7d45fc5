import { isUnit, nameOf } from "../api/fields";
import { useTask } from "../api/task";
import type { Item } from "../api/types";
import { pathIn } from "../browsing/filters";
import { Export } from "../collecting/Export";
import { ShareLink } from "../sharing/ShareLink";
import { go, route } from "../state/route";
import { counted } from "../ui/format";
import { Sheet } from "../ui/Modal";
import { Failure } from "../ui/messages";
import { closeSheet, openSheet, say } from "../ui/overlays";
import { Filing } from "./Filing";
import { NewUnit } from "./NewUnit";
import { catalogue, routeTo, type Structure, showChange } from "./requests";
import { UnitPicker } from "./UnitPicker";

interface Props {
  item: Item;
  structure: Structure;
}

/** What an archivist can do to an item's place in the catalogue. */
export function Arranging({ item, structure }: Props) {
  const moving = useTask();
  const { above, levels, position, previous, next } = structure;
  const parent = above.findLast(isUnit)?.id ?? null;
  const shift = (by: number) =>
    moving.run(() => catalogue.move(item.id, parent, position + by).then(showChange));
  const share = () =>
    openSheet(
      <Sheet label={`Share ${nameOf(item)}`} class="keeping" onClose={closeSheet}>
        <ShareLink id={item.id} />
      </Sheet>,
    );
  const actions = isUnit(item)
    ? {
        "Add a part":
          levels?.length && (() => openSheet(<NewUnit parent={item} levels={levels} />)),
        Move: () => openSheet(<Move unit={item} />),
        Earlier: previous && (() => shift(-1)),
        Later: isUnit(next) && (() => shift(1)),
        Export: () =>
          openSheet(<Export chosen={{ ids: [item.id] }} title={nameOf(item)} isCatalogue />),
        "IIIF link": share,
        Delete: () => openSheet(<Delete item={item} structure={structure} />),
      }
    : {
        [parent ? "File elsewhere" : "File under a unit"]: () =>
          openSheet(<Filing ids={[item.id]} />),
        "IIIF link": share,
      };
  return (
    <div class="arranging">
      {Object.entries(actions).map(([label, act]) =>
        act ? (
          <button key={label} type="button" class="button outlined" onClick={act}>
            {label}
          </button>
        ) : null,
      )}
      <Failure of={moving} />
    </div>
  );
}

function Move({ unit }: { unit: Item }) {
  async function move(to: number | null) {
    await catalogue.move(unit.id, to);
    closeSheet();
    await showChange();
  }
  return (
    <Sheet label={`Move ${nameOf(unit)}`} class="keeping" onClose={closeSheet}>
      <UnitPicker verb="Move here" without="Move to the top" work={move} />
    </Sheet>
  );
}

function Delete({ item, structure }: Props) {
  const deleting = useTask();
  const parent = structure.above.at(-1);
  async function remove() {
    // The page leaves the unit first, so that nothing asks for it once it has gone.
    const filters = route.value.filters.filter((filter) => !pathIn(filter)?.startsWith("#"));
    go({ ...routeTo(parent?.id ?? null), filters });
    const count = await catalogue.delete(item.id);
    closeSheet();
    say(`${counted(count, "unit")} deleted.`);
    await showChange();
  }
  return (
    <Sheet label={`Delete ${nameOf(item)}?`} class="keeping" onClose={closeSheet}>
      <p>
        Its description is deleted, and so are the units in it. No file is deleted: its pictures{" "}
        {parent ? `move up to ${nameOf(parent)}` : "stay in their folders"}.
      </p>
      <Failure of={deleting} />
      <footer class="sheet-buttons">
        <button type="button" class="button" onClick={closeSheet}>
          Cancel
        </button>
        <button type="button" class="button primary" onClick={() => deleting.run(remove)}>
          Delete
        </button>
      </footer>
    </Sheet>
  );
}
