import { useEffect, useState } from "preact/hooks";
import { type Task, useTask } from "./task";

/** The latest reply, which stays until the next one comes. `load` may decline with null. */
export function useReply<Reply>(
  load: (signal: AbortSignal) => Promise<Reply> | null,
  inputs: unknown[],
): [Reply | null, Task] {
  const [reply, setReply] = useState<Reply | null>(null);
  const loading = useTask();
  useEffect(() => {
    loading.run(async (signal) => {
      const fresh = await load(signal);
      if (fresh && !signal.aborted) setReply(fresh);
    });
  }, inputs);
  return [reply, loading];
}
