import { useComputed, useSignal } from "@preact/signals";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { useTask } from "../api/task";
import type { Item } from "../api/types";
import { MarkedCue } from "../comments/Passage";
import { Failure } from "../ui/messages";
import { type Cue, videoApi } from "./requests";
import { begun, clock, now, seek } from "./time";

const BROWSING_MS = 4000; // after scrolling by hand, for which it stops following

/** What is said, following the player. */
export function Transcript({ item }: { item: Item }) {
  const cues = useSignal<Cue[]>([]);
  const loading = useTask();
  useEffect(() => {
    loading.run(async (signal) => {
      cues.value = await videoApi.transcript(item, signal);
    });
  }, [item.id]);

  const place = useComputed(() => begun(cues.value, now.value)).value;
  const list = useRef<HTMLOListElement>(null);
  const browsedAt = useRef(-BROWSING_MS);
  const browse = () => {
    browsedAt.current = performance.now();
  };
  useLayoutEffect(() => {
    const line = list.current?.children[place] as HTMLElement | undefined;
    if (!list.current || !line || performance.now() - browsedAt.current < BROWSING_MS) return;
    // Unlike scrollIntoView, this leaves the page where it is.
    list.current.scrollTop = line.offsetTop - (list.current.clientHeight - line.offsetHeight) / 2;
  }, [place]);

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const line = (event.target as Element).closest("li");
    const next = step === 1 ? line?.nextElementSibling : step && line?.previousElementSibling;
    if (!next) return;
    event.preventDefault();
    browse();
    next.querySelector("button")?.focus();
  }

  if (!cues.value.length) return <Failure of={loading} />;
  return (
    <section class="transcript">
      <h3>Transcript</h3>
      <ol ref={list} onWheel={browse} onTouchMove={browse} onKeyDown={onKeyDown}>
        {cues.value.map((cue, index) => (
          <li key={index}>
            <button
              type="button"
              aria-current={index === place}
              tabIndex={index === Math.max(0, place) ? 0 : -1}
              onClick={() => seek(cue.start)}
            >
              <time>{clock(cue.start)}</time> <MarkedCue item={item} cue={cue} />
            </button>
          </li>
        ))}
      </ol>
    </section>
  );
}
