import { may } from "../accounts/account";
import { api } from "../api/client";
import { useTask } from "../api/task";
import type { Progress, Status } from "../api/types";
import { isIndexing, isServerGone, pollStatus, status } from "../state/status";
import { duration, listed, number, sentence } from "../ui/format";
import { Icon } from "../ui/Icon";
import { Failure, Note } from "../ui/messages";
import { changeInWords } from "./Model";

/** Below the pictures, so that its coming and going does not move them. */
export function StatusBar() {
  return (
    <footer class="status-bar">
      {isServerGone.value ? (
        <Note>
          Findsight has stopped. Start it again with <code>findsight serve</code>, and this page
          will carry on.
        </Note>
      ) : (
        status.value && <LibraryNews status={status.value} />
      )}
    </footer>
  );
}

function LibraryNews({ status }: { status: Status }) {
  const offline = status.roots.filter((root) => root.offline && root.files > 0);
  return (
    <>
      {offline.length > 0 && (
        <Note>
          Offline: {offline.map((root) => root.path).join(", ")}. Search and previews still work;
          connect the drive for the originals.
        </Note>
      )}
      {status.notice && <Note>{sentence(status.notice)}</Note>}
      {status.model_change && (
        <p class="indexing muted">{changeInWords(status.model, status.model_change)}</p>
      )}
      {may.value.manage && (isIndexing(status) || status.paused) && <Indexing status={status} />}
    </>
  );
}

function Indexing({ status: { progress, paused, busy, undescribed, unread } }: { status: Status }) {
  const switching = useTask();
  const toggle = () =>
    switching.run(async (signal) => {
      await api.setPaused(!paused, signal);
      await pollStatus();
    });
  return (
    <section class="indexing" aria-label="Indexing">
      <strong>{paused ? "Indexing is paused" : "Indexing"}</strong>
      {!paused && (
        <progress
          aria-label="Pictures indexed"
          max={progress?.total || 1}
          value={progress?.done ?? 0}
        />
      )}
      <span class="muted">
        {paused ? `${number(undescribed + unread)} to go` : progressInWords(progress)}
      </span>
      {(busy || paused) && (
        <button type="button" class="button" onClick={toggle}>
          <Icon name={paused ? "play" : "pause"} />
          {paused ? "Resume" : "Pause"}
        </button>
      )}
      <Failure of={switching} />
    </section>
  );
}

function progressInWords(progress: Progress | null): string {
  if (progress?.message) return sentence(progress.message);
  if (!progress?.total) return "Looking for changes…";
  const { done, total, per_second, seconds_left } = progress;
  return listed(
    `${number(done)} of ${number(total)}`,
    per_second && `${number(per_second, 1)} a second`,
    seconds_left && `${duration(seconds_left)} left`,
  );
}
