import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { api } from "../api/client";
import { captionField, textOf, valuesOf } from "../api/fields";
import { useTask } from "../api/task";
import type { Changes, Item } from "../api/types";
import { CancelAndSave } from "../ui/fields";
import { fieldLabel } from "../ui/format";
import { onEscape } from "../ui/keys";
import { Failure } from "../ui/messages";
import { TagEditor } from "../vocabulary/TagEditor";

type Drafts = Record<string, string>;

interface Props {
  item: Item;
  onEdited: (item: Item) => void;
  onClose: () => void;
}

export function Editor({ item, onEdited, onClose }: Props) {
  // Only what was typed in is sent, so that the other fields still follow the file.
  const [drafts, setDrafts] = useState<Drafts>({});
  const saving = useTask();
  const first = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement;
    first.current?.focus();
    return () => (opener as HTMLElement | null)?.focus();
  }, []);

  const bound = (field: string) => ({
    class: "field",
    value: drafts[field] ?? textOf(item, field),
    onInput: ({ currentTarget: { value } }: { currentTarget: { value: string } }) =>
      setDrafts((others) => ({ ...others, [field]: value })),
  });

  function save(event: Event) {
    event.preventDefault();
    const changes: Changes = { ...drafts };
    if (drafts.tag) changes.tag = drafts.tag.split("\n");
    saving.run(async (signal) => {
      onEdited(await api.edit(item.id, changes, signal));
      onClose();
    });
  }

  return (
    <form class="editor" onSubmit={save} onKeyDown={onEscape(onClose)}>
      <label>
        Title <input ref={first} {...bound("title")} />
      </label>
      <label>
        {fieldLabel(captionField(item))} <textarea rows={3} {...bound(captionField(item))} />
      </label>
      <label>
        Date <input placeholder="1891-03-24, 1890s or c. 1900" {...bound("date")} />
      </label>
      <TagEditor
        label="Tags"
        prompt="Add a tag"
        initial={valuesOf(item, "tag")}
        onChange={(tags) => setDrafts((others) => ({ ...others, tag: tags.join("\n") }))}
      />
      <label>
        Transcription <textarea rows={3} dir="auto" {...bound("transcription")} />
      </label>
      <Failure of={saving} />
      <p class="muted">Edits are kept in the library. The file is not changed.</p>
      <footer>
        <CancelAndSave onCancel={onClose} />
      </footer>
    </form>
  );
}
