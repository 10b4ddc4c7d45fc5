/** Bulk edits, the history and snapshots. What changes the library ends with the page in step. */

import { signal } from "@preact/signals";
import { api, ask, get } from "../api/client";
import type { Schemas } from "../api/types";
import { loadSavedSearches } from "../collecting/saved";
import { focused, showEdited } from "../state/focus";
import { pollStatus } from "../state/status";

export type Change = Schemas["Change"];
export type Edit = Schemas["Edit"];
export type Snapshot = Schemas["Snapshot"];
export type UndoReport = Schemas["UndoReport"];
export type BulkChanges = Partial<Schemas["EditManyBody"]>;

/** Counts what this page has changed, since not all of it gives the library a new revision. */
export const ownChanges = signal(0);

async function changing<Reply>(...request: Parameters<typeof ask>): Promise<Reply> {
  const reply = await ask<Reply>(...request);
  ownChanges.value++;
  await Promise.all([pollStatus(), loadSavedSearches(), reloadFocus()]);
  return reply;
}

/** It may not be among the results, which follow the status. */
async function reloadFocus(): Promise<void> {
  const id = focused.peek()?.id;
  const items = id ? await api.items([id], new AbortController().signal).catch(() => []) : [];
  items.forEach(showEdited);
}

export const historyApi = {
  list: (item: number | undefined, k: number, signal: AbortSignal) =>
    get<Change[]>(`${item ? `/items/${item}` : ""}/history?k=${k}`, signal),
  change: (id: number, signal: AbortSignal) => get<Change>(`/history/${id}?k=20`, signal),
  undo: (id: number) => changing<UndoReport>("POST", `/history/${id}/undo`),
  editMany: (body: BulkChanges) => changing<Schemas["EditReport"]>("PATCH", "/items", body),
  snapshots: (signal: AbortSignal) => get<Snapshot[]>("/snapshots", signal),
  restore: ({ name }: Snapshot) =>
    changing<Schemas["RestoreReport"]>("POST", `/snapshots/${name}/restore`),
};
