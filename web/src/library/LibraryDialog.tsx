import "./library.css";
import { useEffect, useState } from "preact/hooks";
import { api } from "../api/client";
import { useTask } from "../api/task";
import type { Skipped, Status } from "../api/types";
import { status } from "../state/status";
import { counted, listed, number, sentence } from "../ui/format";
import { Icon } from "../ui/Icon";
import { Sheet } from "../ui/Modal";
import { Failure } from "../ui/messages";
import { AddFolder } from "./AddFolder";

const SKIPPED_AT_ONCE = 100;

export function LibraryButton() {
  const [isOpen, setOpen] = useState(false);
  const skipped = status.value?.skipped ?? 0;
  return (
    <>
      <button type="button" class="button library-opener" onClick={() => setOpen(true)}>
        <Icon name="folder" />
        <span>Library {skipped > 0 && <small class="muted">{number(skipped)} skipped</small>}</span>
      </button>
      {isOpen && status.value && (
        <LibraryDialog status={status.value} onClose={() => setOpen(false)} />
      )}
    </>
  );
}

function LibraryDialog({ status, onClose }: { status: Status; onClose: () => void }) {
  return (
    <Sheet label="Library" class="library" onClose={onClose}>
      <section>
        <p class="muted">
          {counted(status.items, "picture")}, indexed in {status.library}
        </p>
        <h3>Folders</h3>
        <ul>
          {status.roots.map(({ path, files, offline }) => (
            <li key={path}>
              {path}
              <p class="muted">{listed(counted(files, "file"), offline && files && "offline")}</p>
            </li>
          ))}
        </ul>
        <AddFolder />
      </section>
      {status.skipped > 0 && <SkippedFiles count={status.skipped} />}
    </Sheet>
  );
}

function SkippedFiles({ count }: { count: number }) {
  const [files, setFiles] = useState<Skipped[]>([]);
  const [limit, setLimit] = useState(SKIPPED_AT_ONCE);
  const loading = useTask();
  useEffect(() => {
    loading.run(async (signal) => setFiles(await api.skipped(signal)));
  }, [count]);
  return (
    <section>
      <h3>{counted(count, "skipped file")}</h3>
      <Failure of={loading} />
      <ul>
        {files.slice(0, limit).map(({ path, reason }) => (
          <li key={path}>
            {path}
            <p class="muted">{sentence(reason)}</p>
          </li>
        ))}
      </ul>
      {files.length > limit && (
        <button type="button" class="button" onClick={() => setLimit(2 * limit)}>
          Show more of the remaining {number(files.length - limit)}
        </button>
      )}
    </section>
  );
}
