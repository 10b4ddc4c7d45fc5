import { route } from "../state/route";
import { counted } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { applyMarks, canUndo, discardPending, undo } from "./marking";

/** Floats over the results, which hold still until it is pressed. */
export function PendingMarks() {
  const count = route.value.pending.length;
  return (
    <div class="pending-marks" role="status">
      {count > 0 && (
        <>
          {counted(count, "new mark")}
          {canUndo() && <IconButton icon="undo" label="Undo the last mark" onClick={undo} />}
          <button
            type="button"
            class="button primary"
            title="Update results (R)"
            onClick={applyMarks}
          >
            Update results
          </button>
          <IconButton icon="close" label="Discard the new marks" onClick={discardPending} />
        </>
      )}
    </div>
  );
}
