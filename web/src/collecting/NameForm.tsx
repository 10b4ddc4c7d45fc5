import "./keeping.css";
import { useState } from "preact/hooks";
import { useTask } from "../api/task";
import { Failure } from "../ui/messages";

interface Props {
  label: string;
  name?: string;
  /** The button's text, which may depend on what has been typed. */
  verb: string | ((name: string) => string);
  hasFocus?: boolean;
  work: (name: string) => Promise<unknown>;
}

export function NameForm({ label, name = "", verb, hasFocus = true, work }: Props) {
  const [draft, setDraft] = useState(name);
  const working = useTask();
  function submit(event: Event) {
    event.preventDefault();
    working.run(async () => void (await work(draft.trim())));
  }
  return (
    <form class="name-form" onSubmit={submit}>
      <input
        class="field"
        aria-label={label}
        placeholder={label}
        required
        autofocus={hasFocus}
        maxLength={200}
        pattern=".*\S.*"
        value={draft}
        onInput={(event) => setDraft(event.currentTarget.value)}
      />
      <button type="submit" class="button primary" disabled={working.isRunning.value}>
        {typeof verb === "string" ? verb : verb(draft.trim())}
      </button>
      <Failure of={working} />
    </form>
  );
}
