import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useTask } from "../api/task";
import type { Item } from "../api/types";
import { saveFile } from "../ui/files";
import { IconButton } from "../ui/IconButton";
import { Failure } from "../ui/messages";
import { type Span, videoApi } from "./requests";
import { SpanFields, secondsOf, timesOf } from "./SpanFields";

const DECIMALS = 3;

export function ClipForm(props: { item: Item; span: Span; onClose: () => void }) {
  const { item, span, onClose } = props;
  const [times, setTimes] = useState(timesOf(span, DECIMALS));
  const cutting = useTask();
  const form = useRef<HTMLFormElement>(null);
  useLayoutEffect(() => form.current?.querySelector<HTMLElement>("[type=submit]")?.focus(), []);

  function save(event: Event) {
    event.preventDefault();
    cutting.run(async (signal) => {
      saveFile(await videoApi.clip(item, secondsOf(times), signal));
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
