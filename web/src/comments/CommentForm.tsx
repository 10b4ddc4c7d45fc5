import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useTask } from "../api/task";
import { CancelAndSave } from "../ui/fields";
import { onEscape } from "../ui/keys";
import { Failure } from "../ui/messages";
import { type Comment, MARKS, type Mark } from "./requests";

export interface Wording {
  text: string;
  mark: Mark | "";
  name: string;
}

interface Props {
  /** The one to change, if it is not new. */
  comment?: Comment;
  canMark: boolean;
  /** What a mark is named if no name is typed. */
  quote?: string;
  onSave: (wording: Wording, signal: AbortSignal) => Promise<void>;
  onClose: () => void;
  /** Fields that say what it is about. */
  children?: ComponentChildren;
}

export function CommentForm({ comment, canMark, quote, onSave, onClose, children }: Props) {
  const [text, setText] = useState(comment?.text ?? "");
  const [mark, setMark] = useState<Mark | "">(comment?.mark ?? "");
  const [name, setName] = useState(comment?.name ?? "");
  const saving = useTask();
  const form = useRef<HTMLFormElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    // On a phone, scrolling to the form would take away the picture that is to be marked.
    const preventScroll = Boolean(form.current?.querySelector(".region-hint"));
    form.current?.querySelector<HTMLElement>("input:invalid, textarea")?.focus({ preventScroll });
    return () => opener?.focus({ preventScroll: true });
  }, []);

  function save(event: Event) {
    event.preventDefault();
    if (saving.isRunning.value) return;
    saving.run((signal) => onSave({ text, mark, name: mark ? name : "" }, signal).then(onClose));
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.current?.requestSubmit();
    else onEscape(onClose)(event);
  }

  return (
    <form ref={form} class="editor comment-form" onSubmit={save} onKeyDown={onKeyDown}>
      {children}
      {canMark && (
        <fieldset class="layers" aria-label="Mark it as">
          {(Object.keys(MARKS) as Mark[]).map((kind) => (
            <button
              key={kind}
              type="button"
              aria-pressed={kind === mark}
              onClick={() => setMark(kind === mark ? "" : kind)}
            >
              {MARKS[kind]}
            </button>
          ))}
        </fieldset>
      )}
      {mark && (
        <label>
          {mark === "date" ? "Which date" : "Name"}
          <input
            class="field"
            placeholder={mark === "date" ? "1891-03-24, 1890s or c. 1900" : quote}
            value={name}
            onInput={({ currentTarget }) => setName(currentTarget.value)}
          />
        </label>
      )}
      <label>
        {mark ? "Comment, if any" : "Your comment"}
        <textarea
          class="field"
          dir="auto"
          rows={2}
          value={text}
          onInput={({ currentTarget }) => setText(currentTarget.value)}
        />
      </label>
      <Failure of={saving} />
      <footer>
        <CancelAndSave onCancel={onClose} />
      </footer>
    </form>
  );
}
