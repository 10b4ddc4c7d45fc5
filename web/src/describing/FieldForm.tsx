import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { api } from "../api/client";
import { USUAL_FIELDS } from "../api/fields";
import { useTask } from "../api/task";
import type { Item } from "../api/types";
import { CancelAndSave, Suggestions } from "../ui/fields";
import { fieldLabel, fieldNamed } from "../ui/format";
import { onEscape } from "../ui/keys";
import { Failure } from "../ui/messages";
import { type Statement, showChange } from "./requests";

const LISTS = ["tag", "person", "creator"];

interface Props {
  item: Item;
  /** Without one, the field is new. */
  statement?: Statement;
  onClose: () => void;
}

/** Writes any one field on this item, also over a value that it has inherited. */
export function FieldForm({ item, statement, onClose }: Props) {
  const [label, setLabel] = useState(statement?.name ?? "");
  const [text, setText] = useState(statement?.values.join("\n") ?? "");
  const [saving, names, form] = [useTask(), useId(), useRef<HTMLFormElement>(null)];
  useLayoutEffect(() => {
    const heading = form.current?.closest("details")?.querySelector("summary");
    form.current?.querySelector<HTMLElement>(".field")?.focus();
    return () => heading?.focus({ preventScroll: true });
  }, []);
  const field = fieldNamed(label);
  const isList = LISTS.includes(field) || (statement?.values.length ?? 0) > 1;

  const save = (value: string | string[] | null) =>
    saving.run(async (signal) => {
      await api.edit(item.id, { [field]: value }, signal);
      await showChange();
      onClose();
    });

  function submit(event: Event) {
    event.preventDefault();
    save(isList ? text.split("\n") : text);
  }

  return (
    <form ref={form} class="editor" onSubmit={submit} onKeyDown={onEscape(onClose)}>
      {!statement && (
        <label>
          Field
          <input
            class="field"
            list={names}
            required
            value={label}
            onInput={(event) => setLabel(event.currentTarget.value)}
          />
          <Suggestions id={names} values={USUAL_FIELDS.map(fieldLabel)} />
        </label>
      )}
      <label>
        {statement ? fieldLabel(field) : "Value"}
        {isList && ", one a line"}
        <textarea
          class="field"
          rows={2}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
      </label>
      {statement?.origin && <p class="muted">This changes it here, and not in the unit above.</p>}
      <Failure of={saving} />
      <footer>
        {statement?.source === "person" && !statement.origin && (
          <button
            type="button"
            class="button"
            title="Go back to the imported or inherited value, or the file's"
            onClick={() => save(null)}
          >
            Reset
          </button>
        )}
        <CancelAndSave onCancel={onClose} />
      </footer>
    </form>
  );
}
