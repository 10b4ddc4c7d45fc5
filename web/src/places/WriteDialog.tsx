import { useState } from "preact/hooks";
import { useTask } from "../api/task";
import { counted, fileName, listed, number, sentence } from "../ui/format";
import { Sheet } from "../ui/Modal";
import { Failure } from "../ui/messages";
import { places, type WriteReport } from "./api";

const TARGETS = {
  sidecar: ["Into XMP sidecars", "Small files beside the pictures, which stay as they are."],
  file: [
    "Into the pictures’ Exif",
    "Changes your JPEG, PNG, TIFF and WebP files, without loss. Whoever gets one can see where it was taken.",
  ],
} as const;

export function WriteDialog({ items, onClose }: { items: number[]; onClose: () => void }) {
  const [to, setTo] = useState<keyof typeof TARGETS>("sidecar");
  const [report, setReport] = useState<WriteReport | null>(null);
  const writing = useTask();

  function submit(event: Event) {
    event.preventDefault();
    if (report) return onClose();
    writing.run(async (signal) =>
      setReport(await places.write({ items, to, only_entered: true }, signal)),
    );
  }

  function choose(target: typeof to) {
    setTo(target);
    setReport(null);
  }

  return (
    <Sheet label="Write places to files" class="places-dialog" onClose={onClose}>
      <form onSubmit={submit}>
        <p class="muted">
          Places are already saved in the library. This lets other programs see those that you
          entered or confirmed.
        </p>
        {(["sidecar", "file"] as const).map((target) => (
          <label key={target} class="option">
            <input type="radio" name="to" checked={to === target} onChange={() => choose(target)} />
            {TARGETS[target][0]} <small class="muted">{TARGETS[target][1]}</small>
          </label>
        ))}
        {report && <Outcome {...report} />}
        <Failure of={writing} />
        <button type="submit" class="button primary" disabled={writing.isRunning.value}>
          {report ? "Done" : "Write"}
        </button>
      </form>
    </Sheet>
  );
}

function Outcome({ written = [], unchanged = [], skipped = [] }: WriteReport) {
  return (
    <div role="status" class="write-outcome">
      <b>
        {listed(
          `${counted(written.length, "file")} written`,
          unchanged.length && `${number(unchanged.length)} had the place already`,
          skipped.length && `${number(skipped.length)} skipped`,
        )}
      </b>
      {skipped.map(({ path, reason }) => (
        <p key={path}>
          {fileName(path)} <span class="muted">{sentence(reason)}</span>
        </p>
      ))}
    </div>
  );
}
