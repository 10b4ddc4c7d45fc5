import { counted } from "../ui/format";
import { Failure } from "../ui/messages";
import { accept, only, saved, saving, undo } from "./suggestions";

/** What the last acceptance did. A value that stood in its way is replaced only from here. */
export function Outcome() {
  const last = saved.value;
  const { field, labels = {}, written = [], kept = [] } = last ?? {};
  return (
    <div class="outcome" role="status">
      <Failure of={saving} />
      {last && written.length > 0 && (
        <p>
          Saved {counted(written.length, "label")} in {field}.{" "}
          {!last.hasReplaced && (
            <button type="button" class="link" onClick={() => undo(last)}>
              Undo
            </button>
          )}
        </p>
      )}
      {kept.length > 0 && (
        <p>
          {counted(kept.length, "picture has", "pictures have")} another value in {field}.{" "}
          <button
            type="button"
            class="link"
            onClick={() => accept(only(kept, labels), { replace: true, field })}
          >
            Replace for good
          </button>
        </p>
      )}
    </div>
  );
}
