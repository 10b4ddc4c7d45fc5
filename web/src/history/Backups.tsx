import "./history.css";
import { useState } from "preact/hooks";
import { useReply } from "../api/reply";
import { Confirm } from "../ui/Confirm";
import { Fold } from "../ui/Fold";
import { bytes, listed } from "../ui/format";
import { Icon } from "../ui/Icon";
import { Failure } from "../ui/messages";
import { historyApi, ownChanges, type Snapshot } from "./requests";
import { moment } from "./wording";

const OCCASIONS: Record<Snapshot["occasion"], string> = {
  daily: "Daily",
  import: "Before an import",
  prune: "Before gone files were forgotten",
  upgrade: "Before a new release changed the format",
  restore: "Before a restore",
  damaged: "Damaged, and replaced",
};

/** The part of the library's settings in which the catalogue is saved and put back. */
export function Backups() {
  return (
    <section class="backups">
      <Fold title={<h3>Backups</h3>}>
        <p class="muted">
          A backup holds all that people entered, but no pictures. Keep one on another disk, and put
          it back with <code>findsight restore</code>.
        </p>
        <a class="button outlined" href="/api/backup" download>
          <Icon name="download" />
          Download a backup
        </a>
        <Snapshots />
      </Fold>
    </section>
  );
}

function Snapshots() {
  const [snapshots, loading] = useReply(historyApi.snapshots, [ownChanges.value]);
  const [chosen, setChosen] = useState<string | null>(null);
  const [outcome, setOutcome] = useState("");

  async function restore(snapshot: Snapshot) {
    await historyApi.restore(snapshot);
    setOutcome(`The catalogue is back as it was: ${moment(snapshot.time)}.`);
  }

  return (
    <>
      <p class="muted" role="status">
        {outcome || "Snapshots are taken on days with changes, and before an import."}
        {snapshots?.length === 0 && " There are none yet."}
      </p>
      <Failure of={loading} />
      <ul>
        {snapshots?.map((snapshot) => (
          <li key={snapshot.name}>
            <span>
              {moment(snapshot.time)}
              <small class="muted">
                {listed(OCCASIONS[snapshot.occasion], bytes(snapshot.size))}
              </small>
            </span>
            {snapshot.occasion !== "damaged" && (
              <button
                type="button"
                class="button outlined"
                onClick={() => setChosen(snapshot.name)}
              >
                Restore…
              </button>
            )}
            {chosen === snapshot.name && (
              <Confirm
                verb="Restore"
                work={() => restore(snapshot)}
                onClose={() => setChosen(null)}
              >
                Everybody's later edits and albums are replaced. They are kept in a new snapshot, so
                you can return. Accounts and restrictions stay, but what was published since has to
                be published again.
              </Confirm>
            )}
          </li>
        ))}
      </ul>
    </>
  );
}
