/** The search for copies runs in the server, so it goes on when the view is left. */

import { useEffect, useRef, useState } from "preact/hooks";
import { type Task, useTask } from "../api/task";
import { isIndexing, status } from "../state/status";
import { duplicates, type Search } from "./api";

const POLL_MS = 500;

export interface Searching {
  state: Search | null;
  /** Counts the searches that have ended while the view was open. */
  finished: number;
  task: Task;
  start: () => void;
  stop: () => void;
}

export function useSearching(): Searching {
  const task = useTask();
  const [state, setState] = useState<Search | null>(null);
  const [finished, setFinished] = useState(0);
  const wasStopped = useRef(false);

  function follow(method: "GET" | "PUT" | "DELETE", startsIfDue = false) {
    task.run(async (signal) => {
      let now = await duplicates.search(method, signal);
      const isDue = startsIfDue && !now.current && !now.progress;
      if (isDue) now = await duplicates.search("PUT", signal);
      const hasRun = isDue || method === "PUT" || now.progress !== null;
      while (now.progress) {
        setState(now);
        await new Promise((resolve) => setTimeout(resolve, POLL_MS));
        now = await duplicates.search("GET", signal);
      }
      setState(now);
      if (hasRun) setFinished((count) => count + 1);
    });
  }

  // While pictures keep arriving, one search is enough until they have all come.
  const library = status.value;
  const settled = library && (isIndexing(library) ? "indexing" : library.items);
  useEffect(() => follow("GET", !wasStopped.current), [settled]);

  function turn(isOn: boolean) {
    wasStopped.current = !isOn;
    follow(isOn ? "PUT" : "DELETE");
  }
  return { state, finished, task, start: () => turn(true), stop: () => turn(false) };
}
