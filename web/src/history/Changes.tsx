import "./history.css";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useReply } from "../api/reply";
import { useTask } from "../api/task";
import { status } from "../state/status";
import { Fold } from "../ui/Fold";
import { counted, fieldLabel, listed } from "../ui/format";
import { Failure, Note } from "../ui/messages";
import { type Change, type Edit, historyApi, ownChanges } from "./requests";
import { keptInWords, moment } from "./wording";

const FIRST_LISTED = 30;
const MOST_LISTED = 1000;

/** The history of one item, or without one, of the library. */
export function Changes({ item, version }: { item?: number; version?: unknown }) {
  const [count, setCount] = useState(FIRST_LISTED);
  const [changes, loading] = useReply(
    (signal) => historyApi.list(item, count, signal),
    [item, count, version, status.value?.revision, ownChanges.value],
  );
  return (
    <div class="changes" aria-busy={loading.isRunning.value}>
      <Failure of={loading} />
      {!changes && !loading.error.value && <p class="muted">Loading…</p>}
      {changes?.length === 0 && (
        <p class="muted">Nothing has been changed. Edits and imports appear here, to be undone.</p>
      )}
      <ul>
        {changes?.map((change) => (
          <Entry
            key={change.id}
            change={change}
            isOfItem={item !== undefined}
            isReversible={isReversible(change, changes)}
          />
        ))}
      </ul>
      {changes?.length === count && count < MOST_LISTED && (
        <button
          type="button"
          class="link"
          onClick={() => setCount(Math.min(3 * count, MOST_LISTED))}
        >
          Show older changes
        </button>
      )}
    </div>
  );
}

/** An undoing is taken back at the change that it undid, and may be somebody else's. */
function isReversible(change: Change, all: Change[]): boolean {
  const undoing = all.find(({ id }) => id === change.undone_by);
  return !change.undoes && (undoing ?? change).can_undo;
}

interface EntryProps {
  change: Change;
  isOfItem: boolean;
  isReversible: boolean;
}

function Entry({ change, isOfItem, isReversible }: EntryProps) {
  const [kept, setKept] = useState("");
  const undoing = useTask();
  const { id, summary, undone_by, edits } = change;
  const verb = undone_by ? "Redo" : "Undo";
  const toggle = () =>
    undoing.isRunning.value ||
    undoing.run(async () => setKept(keptInWords(await historyApi.undo(undone_by ?? id))));
  const heading = (
    <span>
      <b>{summary}</b>
      <small class="muted">
        {listed(change.about, change.author, moment(change.time), undone_by && "Undone")}
      </small>
    </span>
  );
  return (
    <li class={undone_by ? "undone" : undefined}>
      {isOfItem ? (
        <div>
          {heading}
          <Edits edits={edits} />
        </div>
      ) : (
        <Folded id={id} heading={heading} />
      )}
      {isReversible && (
        <button
          type="button"
          class="button outlined"
          aria-label={`${verb}: ${summary}`}
          aria-disabled={undoing.isRunning.value}
          onClick={toggle}
        >
          {undoing.isRunning.value ? "Working…" : verb}
        </button>
      )}
      <Failure of={undoing} />
      {kept && <Note>{kept}</Note>}
    </li>
  );
}

function Folded({ id, heading }: { id: number; heading: VNode }) {
  const [full, setFull] = useState<Change | null>(null);
  const loading = useTask();
  const load = () =>
    full || loading.run(async (signal) => setFull(await historyApi.change(id, signal)));
  return (
    <Fold title={heading} onToggle={load}>
      <Failure of={loading} />
      {full && <Edits edits={full.edits} withItems />}
      {full?.edits.length === 0 && <p class="muted">No values were changed.</p>}
      {!!full?.more && <p class="muted">And {counted(full.more, "more item")}.</p>}
    </Fold>
  );
}

function Edits({ edits, withItems }: { edits: Edit[]; withItems?: boolean }) {
  return (
    <div class="edits">
      {edits.map(({ item, label, field, otherwise, ...edit }, index) => {
        const [before, after] = [edit.before, edit.after].map((side) =>
          (side ?? otherwise).join(", "),
        );
        return (
          <p key={index} dir="auto">
            {withItems && label && item !== edits[index - 1]?.item && <b>{label}</b>}
            <span class="muted">{fieldLabel(field)}</span>{" "}
            {before && before !== after && <del>{before}</del>} {after && <ins>{after}</ins>}
            {!(before || after) && "Cleared"}
          </p>
        );
      })}
    </div>
  );
}
