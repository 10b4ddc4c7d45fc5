/** A view's request, and what stands in its place until there is a reply. */

import { computed, useSignal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { type Task, useTask } from "../api/task";
import { isIndexing, isServerGone, status } from "../state/status";
import { sentence } from "../ui/format";
import type { IconName } from "../ui/Icon";
import { Placeholder } from "../ui/messages";

export interface Reply<Value> {
  /** The last reply stays until the next one arrives, so that nothing flashes. */
  value: Value | undefined;
  isStale: boolean;
  task: Task;
  retry: () => void;
}

/** While indexing runs, it changes only as the library doubles, or pictures would never rest. */
const libraryStage = computed(() => {
  const now = status.value;
  if (!now) return null;
  const described = now.items - now.undescribed;
  const stage = isIndexing(now) ? Math.floor(Math.log2(described)) : [now.revision, described];
  return `${stage} ${isServerGone.value}`;
});

/** Asks again when the `question` changes as JSON, or the library does. */
export function useViewReply<Value>(
  question: unknown,
  request: (signal: AbortSignal) => Promise<Value>,
): Reply<Value> {
  const task = useTask();
  const answered = useSignal<{ key: string; value: Value } | null>(null);
  const key = JSON.stringify(question);
  const retry = () =>
    void task.run(async (signal) => {
      const value = await request(signal);
      if (!signal.aborted) answered.value = { key, value };
    });
  useLayoutEffect(() => {
    if (libraryStage.value) retry();
  }, [key, libraryStage.value]);
  return { value: answered.value?.value, isStale: answered.value?.key !== key, task, retry };
}

/** The reply's value, unless the latest request failed. */
export const usable = <Value,>({ value, task }: Reply<Value>): Value | undefined =>
  task.error.value ? undefined : value;

export function Awaiting(props: { reply: Reply<unknown>; icon: IconName; title: string }) {
  const error = props.reply.task.error.value;
  if (!error) {
    return (
      <Placeholder icon={props.icon} title={props.title}>
        <p>The first time after a start, this can take a few seconds.</p>
      </Placeholder>
    );
  }
  return (
    <Placeholder icon="warning" title="This did not work">
      <p role="alert">{sentence(error.message)}</p>
      <button type="button" class="button primary" onClick={props.reply.retry}>
        Try again
      </button>
    </Placeholder>
  );
}
