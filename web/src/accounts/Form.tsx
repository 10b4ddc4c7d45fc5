import "./accounts.css";
import type { ComponentChildren } from "preact";
import { useTask } from "../api/task";
import { Failure } from "../ui/messages";

const SHORTEST_PASSWORD = 8;

interface Props {
  verb: string;
  /** Is given a way to read each control by its name. The form is emptied once it is done. */
  work: (typed: (name: string) => string) => Promise<unknown>;
  children: ComponentChildren;
}

export function Form({ verb, work, children }: Props) {
  const working = useTask();
  function submit(event: SubmitEvent) {
    event.preventDefault();
    const form = event.currentTarget as HTMLFormElement;
    const data = new FormData(form);
    working.run(async () => {
      await work((name) => `${data.get(name) ?? ""}`);
      form.reset();
    });
  }
  return (
    <form class="account-form" onSubmit={submit}>
      {children}
      <button type="submit" class="button primary" disabled={working.isRunning.value}>
        {verb}
      </button>
      <Failure of={working} />
    </form>
  );
}

export function NameInput({ isOwn = false }: { isOwn?: boolean }) {
  return (
    <label>
      Name
      <input
        class="field"
        name="name"
        required
        autofocus={isOwn}
        maxLength={200}
        autocomplete={isOwn ? "username" : "off"}
        autocapitalize="off"
        spellcheck={false}
      />
    </label>
  );
}

/** Its name is "new" or "current". */
export function PasswordInput({ label, isNew = false }: { label: string; isNew?: boolean }) {
  return (
    <label>
      {label}
      <input
        class="field"
        type="password"
        name={isNew ? "new" : "current"}
        required
        minLength={isNew ? SHORTEST_PASSWORD : undefined}
        placeholder={isNew ? `${SHORTEST_PASSWORD} characters or more` : undefined}
        autocomplete={isNew ? "new-password" : "current-password"}
      />
    </label>
  );
}
