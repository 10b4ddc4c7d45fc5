import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useTask } from "../api/task";
import { Confirm } from "../ui/Confirm";
import { CancelAndSave } from "../ui/fields";
import { IconButton } from "../ui/IconButton";
import { Failure } from "../ui/messages";
import { type Term, vocabularyApi } from "./requests";
import { TagEditor } from "./TagEditor";

interface Props {
  /** Without an id, it is new. */
  term: Pick<Term, "name" | "broader" | "synonyms" | "note"> & { id?: number };
  onAddBelow: () => void;
  onChanged: () => void;
  onClose: () => void;
}

export function TermForm({ term, onAddBelow, onChanged, onClose }: Props) {
  const [texts, setTexts] = useState({ ...term, synonyms: term.synonyms.join("\n") });
  const [broader, setBroader] = useState(Object.values(term.broader));
  const [isRemoving, setRemoving] = useState(false);
  // Two terms may share a name, so each goes by its id where that is known.
  const ids = useMemo(
    () => new Map(Object.entries(term.broader).map(([id, name]) => [name, Number(id)])),
    [],
  );
  const saving = useTask();
  const first = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => (term.id ? undefined : first.current?.focus()), []);

  const bound = (name: "name" | "synonyms" | "note") => ({
    class: "field",
    value: texts[name],
    onInput: ({ currentTarget: { value } }: { currentTarget: { value: string } }) =>
      setTexts({ ...texts, [name]: value }),
  });

  function save(event: Event) {
    event.preventDefault();
    const body = {
      name: texts.name,
      note: texts.note,
      synonyms: texts.synonyms.split("\n"),
      broader: broader.map((name) => ids.get(name) ?? name),
    };
    saving.run((signal) => vocabularyApi.save(term.id, body, signal).then(onChanged));
  }

  const { id } = term;
  return (
    <form class="editor" aria-label={id ? term.name : "New term"} onSubmit={save}>
      <label>
        Name <input ref={first} required {...bound("name")} />
      </label>
      <TagEditor
        label="Broader terms"
        prompt="Put it below…"
        initial={broader}
        termsOnly
        onChange={setBroader}
        onPick={(name, picked) => picked && ids.set(name, picked)}
      />
      <label>
        Synonyms, one a line <textarea rows={3} {...bound("synonyms")} />
      </label>
      <label>
        When to use it <input {...bound("note")} />
      </label>
      <Failure of={saving} />
      <footer>
        {id && (
          <>
            <IconButton icon="plus" label="Add a narrower term" onClick={onAddBelow} />
            <IconButton icon="bin" label="Remove the term" onClick={() => setRemoving(true)} />
          </>
        )}
        <CancelAndSave onCancel={onClose} />
      </footer>
      {id && isRemoving && (
        <Confirm
          verb="Remove"
          work={(signal) => vocabularyApi.remove(id, signal).then(onChanged)}
          onClose={() => setRemoving(false)}
        >
          Its narrower terms move up, and pictures keep their tags.
        </Confirm>
      )}
    </form>
  );
}
