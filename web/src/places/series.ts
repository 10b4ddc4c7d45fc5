/** The pictures that are being geotagged: the search's matches, in the order they were taken. */

import { useEffect, useRef, useState } from "preact/hooks";
import { api } from "../api/client";
import { useTask } from "../api/task";
import type { SearchResult } from "../api/types";
import { reruns, search } from "../state/results";
import { pollStatus } from "../state/status";

const PAGE_SIZE = 500;

export function useSeries(onlyUnplaced: boolean) {
  const [series, setSeries] = useState<SearchResult | null>(null);
  const [k, setK] = useState(PAGE_SIZE);
  const [loading, working] = [useTask(), useTask()];
  const [message, setMessage] = useState("");
  const asked = search.value;

  async function load(signal: AbortSignal) {
    const filters = [asked.where && `(${asked.where})`, onlyUnplaced && "NOT has:gps"];
    const where = filters.filter(Boolean).join(" ");
    setSeries(await api.search({ ...asked, where, sort: "date", diverse: false, k }, signal));
  }
  useEffect(() => void loading.run(load), [asked, onlyUnplaced, k, reruns.value]);
  // Work can take minutes, in which the search may become another.
  const latestLoad = useRef(load);
  latestLoad.current = load;

  /** Do `work`, which says how it went, and show what has changed even if it was stopped. */
  async function change(work: (signal: AbortSignal) => Promise<string>) {
    setMessage("");
    await working.run(async (signal) => setMessage(await work(signal)));
    await loading.run(latestLoad.current);
    pollStatus();
  }

  const showMore = () => setK(2 * k);
  return { series, loading, working, message, setMessage, change, showMore };
}

export type Series = ReturnType<typeof useSeries>;
