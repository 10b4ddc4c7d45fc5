import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useTask } from "../api/task";
import type { Item } from "../api/types";
import { IconButton } from "../ui/IconButton";
import { Failure } from "../ui/messages";
import { type Span, videoApi } from "./requests";
import { SpanFields, secondsOf, timesOf } from "./SpanFields";

const DECIMALS = 3;
const KEPT_MS = 60_000; // for the browser to start saving the file

export function ClipForm(props: { item: Item; span: Span; onClose: () => void }) {
  const { item, span, onClose } = props;
  const [times, setTimes] = useState(timesOf(span, DECIMALS));
  const cutting = useTask();
  const form = useRef<HTMLFormElement>(null);
  useLayoutEffect(() => form.current?.querySelector<HTMLElement>("[type=submit]")?.focus(), []);

  function save(event: Event) {
    event.preventDefault();
    cutting.run(async (signal) => {
      const file = await videoApi.clip(item, secondsOf(times), signal);
      const href = URL.createObjectURL(file);
      Object.assign(document.createElement("a"), { href, download: file.name }).click();
      setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
    });
  }

  return (
    <form ref={form} class="player-tools" aria-label="Clip" onSubmit={save}>
      <SpanFields times={times} decimals={DECIMALS} onChange={setTimes} />
      <button type="submit" class="button primary" disabled={cutting.isRunning.value}>
        {cutting.isRunning.value ? "Cutting…" : "Save clip"}
      </button>
      <IconButton icon="close" label="Close the clip" onClick={onClose} />
      <Failure of={cutting} />
    </form>
  );
}
