import { useState } from "preact/hooks";
import { may } from "../accounts/account";
import { address, api } from "../api/client";
import { useReply } from "../api/reply";
import { useTask } from "../api/task";
import { deselect } from "../collecting/selection";
import { route } from "../state/route";
import { Fold } from "../ui/Fold";
import { counted, fileName } from "../ui/format";
import { Sheet } from "../ui/Modal";
import { Failure } from "../ui/messages";
import { closeSheet, say } from "../ui/overlays";
import { catalogue, showChange, turnTo } from "./requests";
import { UnitPicker } from "./UnitPicker";

const MOST_JOINED = 12;

/** Files items under a unit, or joins them as one. */
export function Filing({ ids }: { ids: number[] }) {
  async function file(unit: number | null) {
    const moved = await catalogue.file(ids, unit);
    await finish(
      ids,
      `${counted(moved, "file")} ${unit ? "filed" : "taken out of the catalogue"}.`,
    );
  }
  return (
    <Sheet label={`Catalogue ${counted(ids.length, "item")}`} class="keeping" onClose={closeSheet}>
      {may.value.manage && <UnitPicker verb="File here" without="Unfile" work={file} />}
      {ids.length > 1 && ids.length <= MOST_JOINED ? (
        <Joining ids={ids} />
      ) : (
        !may.value.manage && <p class="muted">Select 2 to {MOST_JOINED} files to join them.</p>
      )}
    </Sheet>
  );
}

async function finish(ids: number[], message: string): Promise<void> {
  deselect(ids);
  closeSheet();
  say(message);
  await showChange();
}

function Joining({ ids }: { ids: number[] }) {
  const [items] = useReply((signal) => api.items(ids, signal), []);
  const [shown, setShown] = useState(ids[0] ?? 0);
  const joining = useTask();
  async function join() {
    if (ids.includes(route.value.focus ?? 0)) turnTo(shown);
    const files = await catalogue.join([shown, ...ids]);
    await finish(ids, `${counted(files.length, "file")} are now one item.`);
  }
  return (
    <Fold title="Join as one item" class="joining" startsOpen={!may.value.manage}>
      <fieldset>
        <legend class="muted">
          For versions of one picture, such as a master and its copy. Searches will show:
        </legend>
        {items?.map((item) => (
          <label key={item.id} title={item.path ?? ""}>
            <input
              type="radio"
              name="shown"
              checked={item.id === shown}
              onChange={() => setShown(item.id)}
            />
            {item.sha256 && <img src={address.preview(item)} alt="" />}
            <span class="clipped">{fileName(item.path ?? "")}</span>
          </label>
        ))}
      </fieldset>
      <Failure of={joining} />
      <footer class="sheet-buttons">
        <button type="button" class="button primary" onClick={() => joining.run(join)}>
          Join
        </button>
      </footer>
    </Fold>
  );
}
