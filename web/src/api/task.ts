import { signal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import { ApiError } from "./client";

/** Work of which only the latest run matters: starting it again cancels the run before. */
export class Task {
  readonly isRunning = signal(false);
  readonly error = signal<ApiError | null>(null);
  #controller = new AbortController();

  async run(work: (signal: AbortSignal) => Promise<void>): Promise<void> {
    this.#controller.abort();
    this.#controller = new AbortController();
    const cancelled = this.#controller.signal;
    this.isRunning.value = true;
    this.error.value = null;
    try {
      await work(cancelled);
    } catch (error) {
      if (cancelled.aborted) return;
      this.error.value = error instanceof ApiError ? error : new ApiError(String(error));
    } finally {
      if (!cancelled.aborted) this.isRunning.value = false;
    }
  }

  cancel(): void {
    this.#controller.abort();
    this.isRunning.value = false;
    this.error.value = null;
  }
}

/** A task that ends with its component. */
export function useTask(): Task {
  const task = useMemo(() => new Task(), []);
  useEffect(() => () => task.cancel(), [task]);
  return task;
}
