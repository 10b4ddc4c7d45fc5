import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useTask } from "../api/task";
import type { Item } from "../api/types";
import { IconButton } from "../ui/IconButton";
import { Failure } from "../ui/messages";
import { type Span, videoApi } from "./requests";
import { clock, media, secondsIn } from "./time";

const DECIMALS = 3;
const KEPT_MS = 60_000; // for the browser to start saving the file

export function ClipForm(props: { item: Item; span: Span; onClose: () => void }) {
  const { item, span, onClose } = props;
  const [times, setTimes] = useState({
    start: clock(span.start, DECIMALS),
    end: clock(span.end, DECIMALS),
  });
  const cutting = useTask();
  const form = useRef<HTMLFormElement>(null);
  useLayoutEffect(() => form.current?.querySelector<HTMLElement>("[type=submit]")?.focus(), []);

  function save(event: Event) {
    event.preventDefault();
    cutting.run(async (signal) => {
      const chosen = { start: secondsIn(times.start), end: secondsIn(times.end) };
      const file = await videoApi.clip(item, chosen, signal);
      const href = URL.createObjectURL(file);
      Object.assign(document.createElement("a"), { href, download: file.name }).click();
      setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
    });
  }

  const edge = (name: keyof Span, label: string) => (
    <span class="clip-edge">
      <label>
        {label}
        <input
          class="field"
          required
          pattern="(\d+:){0,2}\d+(\.\d*)?"
          title="Seconds, or a time such as 1:05.5"
          value={times[name]}
          onInput={({ currentTarget }) => setTimes({ ...times, [name]: currentTarget.value })}
        />
      </label>
      <IconButton
        icon="clock"
        label={`Set the ${name} to where the player is`}
        onClick={() =>
          setTimes({ ...times, [name]: clock(media.value?.currentTime ?? 0, DECIMALS) })
        }
      />
    </span>
  );
  return (
    <form ref={form} class="player-tools" aria-label="Clip" onSubmit={save}>
      {edge("start", "From")}
      {edge("end", "To")}
      <button type="submit" class="button primary" disabled={cutting.isRunning.value}>
        {cutting.isRunning.value ? "Cutting…" : "Save clip"}
      </button>
      <IconButton icon="close" label="Close the clip" onClick={onClose} />
      <Failure of={cutting} />
    </form>
  );
}
