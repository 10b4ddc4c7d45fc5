import { useRef, useState } from "preact/hooks";
import { useTask } from "../api/task";
import { Failure } from "../ui/messages";

interface Props {
  legend: string;
  choices: string[];
  ticked: string[];
  wording?: (choice: string) => string;
  save: (ticked: string[]) => Promise<unknown>;
}

/** Each tick shows at once, and they reach the server in their order. */
export function Ticks({ legend, choices, ticked, wording, save }: Props) {
  const [unsaved, setUnsaved] = useState<string[] | null>(null);
  const queue = useRef<Promise<unknown>>(Promise.resolve());
  const saving = useTask();
  const shown = unsaved ?? ticked;
  function toggle(choice: string) {
    const next = choices.filter((other) => shown.includes(other) !== (other === choice));
    setUnsaved(next);
    const sent = queue.current.then(() => save(next));
    queue.current = sent.catch(() => {});
    saving.run(async () => {
      await sent.finally(() => setUnsaved((latest) => (latest === next ? null : latest)));
    });
  }
  return (
    <fieldset class="ticks" aria-busy={unsaved !== null}>
      <legend class="muted">{legend}</legend>
      {choices.map((choice) => (
        <label key={choice}>
          <input type="checkbox" checked={shown.includes(choice)} onChange={() => toggle(choice)} />
          {wording?.(choice) ?? choice}
        </label>
      ))}
      <Failure of={saving} />
    </fieldset>
  );
}
