import "./library.css";
import "./settings.css";
import { useState } from "preact/hooks";
import { AccessSection } from "../accounts/AccessDialog";
import { may } from "../accounts/account";
import { Annotators } from "../annotations/Annotators";
import type { Status } from "../api/types";
import { Evaluate } from "../collecting/Evaluate";
import { Backups } from "../history/Backups";
import { HistorySection } from "../history/History";
import { ImportCatalogue } from "../importing/ImportCatalogue";
import { status } from "../state/status";
import { counted, number } from "../ui/format";
import { Icon } from "../ui/Icon";
import { Sheet } from "../ui/Modal";
import { Vocabulary } from "../vocabulary/Vocabulary";
import { Descriptors } from "./Descriptors";
import { Folders } from "./Folders";
import { Model } from "./Model";
import { SkippedFiles } from "./SkippedFiles";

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
  if (!may.value.manage) {
    return (
      <Sheet label="Library" class="library" onClose={onClose}>
        <p class="muted">{counted(status.items, "picture")}</p>
        <HistorySection />
        <Evaluate />
      </Sheet>
    );
  }
  return (
    <Sheet label="Library" class="library" onClose={onClose}>
      <p class="muted">
        {counted(status.items, "picture")}, indexed in {status.library}
      </p>
      <Folders roots={status.roots} gone={status.gone} />
      <ImportCatalogue />
      <HistorySection />
      <Backups />
      <AccessSection />
      <Annotators />
      <Vocabulary />
      <Descriptors status={status} />
      <Model status={status} />
      <Evaluate />
      {status.skipped > 0 && <SkippedFiles count={status.skipped} />}
    </Sheet>
  );
}
