/** What the library holds and how far indexing has come, kept current by polling. */

import { batch, signal } from "@preact/signals";
import { api, ServerGone } from "../api/client";
import type { Status } from "../api/types";

const BUSY_POLL_MS = 1000;
const IDLE_POLL_MS = 3000;

export const status = signal<Status | null>(null);
export const isServerGone = signal(false);

let timer: number | undefined;
let latestPoll = 0;

/** Another process's indexing shows only as progress. */
export const isIndexing = ({ busy, progress }: Status): boolean => busy || progress !== null;

/** Ask now, and from then on. A hidden tab waits until it is shown. */
export async function pollStatus(): Promise<void> {
  clearTimeout(timer);
  const poll = ++latestPoll;
  const reply = await api.status().catch((error: Error) => error);
  if (poll !== latestPoll) return;
  batch(() => {
    isServerGone.value = reply instanceof ServerGone;
    if (!(reply instanceof Error)) status.value = reply;
  });
  const isChanging = reply instanceof Error || (isIndexing(reply) && !reply.paused);
  timer = setTimeout(pollWhenShown, isChanging ? BUSY_POLL_MS : IDLE_POLL_MS);
}

function pollWhenShown(): void {
  if (document.hidden) document.addEventListener("visibilitychange", pollStatus, { once: true });
  else pollStatus();
}
