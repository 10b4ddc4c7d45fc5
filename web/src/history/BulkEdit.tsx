import "./history.css";
import { useId, useState } from "preact/hooks";
import { USUAL_FIELDS } from "../api/fields";
import { useTask } from "../api/task";
import { Suggestions } from "../ui/fields";
import { counted, fieldNamed } from "../ui/format";
import { Icon } from "../ui/Icon";
import { IconButton } from "../ui/IconButton";
import { Sheet } from "../ui/Modal";
import { Failure } from "../ui/messages";
import { closeSheet, say, sayFailure } from "../ui/overlays";
import { TagEditor } from "../vocabulary/TagEditor";
import { type BulkChanges, historyApi } from "./requests";
import { Stars } from "./Stars";
import { keptInWords } from "./wording";

const WAYS = {
  set: "Set",
  add: "Add to",
  remove: "Remove from",
  clear: "Clear",
  reset: "Reset to the file's",
};

interface Line {
  way: keyof typeof WAYS;
  field: string;
  value: string;
}

const takesValue = ({ way }: Line) => way !== "clear" && way !== "reset";
const isWhole = (line: Line) => line.field.trim() && (line.value.trim() || !takesValue(line));

/** Lines about the same field give it several values. */
function changesOf(lines: Line[]): BulkChanges {
  const valuesBy = (way: Line["way"]) => {
    const values = new Map<string, string[]>();
    for (const line of lines.filter((line) => line.way === way)) {
      const field = fieldNamed(line.field);
      values.set(field, [...(values.get(field) ?? []), line.value]);
    }
    return Object.fromEntries(values);
  };
  const reset = Object.keys(valuesBy("reset")).map((field) => [field, null]);
  return {
    set: { ...Object.fromEntries(reset), ...valuesBy("set") },
    add: valuesBy("add"),
    remove: valuesBy("remove"),
    clear: Object.keys(valuesBy("clear")),
  };
}

export function BulkEdit({ ids }: { ids: number[] }) {
  const [rating, setRating] = useState<number | null>(null);
  const [tags, setTags] = useState({ add: [] as string[], remove: [] as string[] });
  const [lines, setLines] = useState<Line[]>([{ way: "set", field: "", value: "" }]);
  const saving = useTask();
  const wanted: Line[] = [
    ...lines.filter(isWhole),
    ...(rating === null ? [] : [{ way: "set", field: "rating", value: `${rating}` } as const]),
    ...(["add", "remove"] as const).flatMap((way) =>
      tags[way].map((value) => ({ way, field: "tag", value })),
    ),
  ];

  function save(event: Event) {
    event.preventDefault();
    saving.run(async () => {
      const { changed, change } = await historyApi.editMany({ ids, ...changesOf(wanted) });
      closeSheet();
      if (!change) return say("They were all so already.");
      const undo = () =>
        historyApi.undo(change).then((done) => say(keptInWords(done) || "Undone."), sayFailure);
      say(`${counted(changed, "picture")} changed.`, { label: "Undo", run: undo });
    });
  }

  return (
    <Sheet
      label={`Edit ${counted(ids.length, "picture")}`}
      class="keeping bulk"
      onClose={closeSheet}
    >
      <form class="editor" onSubmit={save}>
        <div class="bulk-rating">
          <span>Rating</span>
          <Stars value={rating} onChange={setRating} />
          <span class="muted">{rating === null ? "Unchanged" : counted(rating, "star")}</span>
        </div>
        {(["add", "remove"] as const).map((way) => (
          <TagEditor
            key={way}
            label={way === "add" ? "Add tags" : "Remove tags"}
            prompt={`A tag to ${way}`}
            initial={[]}
            onChange={(chosen) => setTags((others) => ({ ...others, [way]: chosen }))}
          />
        ))}
        <Lines lines={lines} onChange={setLines} />
        <Failure of={saving} />
        <p class="muted">It can be undone in one step. The files are not changed.</p>
        <footer>
          <button type="button" class="button" onClick={closeSheet}>
            Cancel
          </button>
          <button
            type="submit"
            class="button primary"
            disabled={!wanted.length || saving.isRunning.value}
          >
            {saving.isRunning.value ? "Working…" : "Apply"}
          </button>
        </footer>
      </form>
    </Sheet>
  );
}

function Lines({ lines, onChange }: { lines: Line[]; onChange: (lines: Line[]) => void }) {
  const list = useId();
  const change = (index: number, part: Partial<Line>) =>
    onChange(lines.map((line, other) => (other === index ? { ...line, ...part } : line)));
  return (
    <fieldset class="bulk-lines">
      <legend>Other fields</legend>
      <Suggestions id={list} values={USUAL_FIELDS} />
      {lines.map((line, index) => (
        <div key={index}>
          <select
            class="field"
            aria-label="What to do"
            value={line.way}
            onChange={(event) => change(index, { way: event.currentTarget.value as Line["way"] })}
          >
            {Object.entries(WAYS).map(([way, label]) => (
              <option key={way} value={way}>
                {label}
              </option>
            ))}
          </select>
          <input
            class="field"
            aria-label="Field"
            placeholder="Field"
            autocapitalize="none"
            list={list}
            required={!!line.value && takesValue(line)}
            value={line.field}
            onInput={(event) => change(index, { field: event.currentTarget.value })}
          />
          <IconButton
            icon="close"
            label="Drop this line"
            onClick={() => onChange(lines.filter((other) => other !== line))}
          />
          {takesValue(line) && (
            <input
              class="field value"
              aria-label="Value"
              placeholder="Value"
              dir="auto"
              required={!!line.field}
              value={line.value}
              onInput={(event) => change(index, { value: event.currentTarget.value })}
            />
          )}
        </div>
      ))}
      <button
        type="button"
        class="button outlined"
        onClick={() => onChange([...lines, { way: "set", field: "", value: "" }])}
      >
        <Icon name="plus" />
        Another field
      </button>
    </fieldset>
  );
}
