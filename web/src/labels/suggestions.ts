/** The suggestions for the filtered pictures, which of them are ticked, and accepting those. */

import { batch, computed, signal } from "@preact/signals";
import { api } from "../api/client";
import { valuesOf } from "../api/fields";
import { Task } from "../api/task";
import type { Item } from "../api/types";
import { focused, showEdited } from "../state/focus";
import { search } from "../state/results";
import { pollStatus } from "../state/status";
import { type Acceptance, type Classification, type LabelsById, requests } from "./requests";
import { isFromWords, method, settings, target } from "./settings";

const CHUNK = 100;
const ROUND = 300; // suggestions after which the editor is asked before more are made

export type Suggestion = Classification & { item: Item; label: string };

export interface Saved extends Acceptance {
  field: string;
  labels: LabelsById;
  hasReplaced: boolean;
}

export const suggesting = new Task();
export const saving = new Task();

export const suggested = signal<Suggestion[]>([]);
export const progress = signal({ done: 0, total: 0, labelled: 0, after: 0 });
export const threshold = signal(0.5);
export const saved = signal<Saved | null>(null);
const overruled = signal<Record<number, boolean>>({});
const settled = signal(new Set<number>());

export const where = computed(() => search.value.where);
export const relabel = computed(() => !isFromWords.value && Boolean(settings.value.relabel));

export const saysNothing = (label: string): boolean => /^[*-]+$/.test(label);

export const holds = (item: Item, label: string): boolean =>
  valuesOf(item, target.value).some((value) => value.toLowerCase() === label.toLowerCase());

/** Those that would change something. */
export const pending = computed(() =>
  suggested.value.filter(({ item, label }) => !settled.value.has(item.id) && !holds(item, label)),
);

export const isTicked = ({ item, label, confidence }: Suggestion): boolean =>
  !saysNothing(label) && (overruled.value[item.id] ?? confidence >= threshold.value);

export function tick(suggestions: Suggestion[], isOn: boolean): void {
  const changes = Object.fromEntries(suggestions.map(({ item }) => [item.id, isOn]));
  overruled.value = { ...overruled.value, ...changes };
}

export function suggestAfresh(): void {
  batch(() => {
    suggested.value = [];
    progress.value = { done: 0, total: 0, labelled: 0, after: 0 };
    overruled.value = {};
    settled.value = new Set();
  });
  if (method.value) suggestMore();
  else suggesting.cancel();
}

export function suggestMore(): void {
  const body = { ...method.value, where: where.value, relabel: relabel.value, limit: CHUNK };
  const enough = pending.value.length + ROUND;
  suggesting.run(async (signal) => {
    for (let isOver = false; !isOver && pending.value.length < enough; ) {
      const { done, after } = progress.value;
      const { suggestions, total, labelled } = await requests.suggest({ ...body, after }, signal);
      isOver = suggestions.length < CHUNK;
      const now = done + suggestions.length;
      batch(() => {
        suggested.value = suggested.value.concat(suggestions.filter(isComplete));
        // What has been accepted since the start is missing from the server's total.
        const first = done ? progress.value : { total, labelled };
        const last = suggestions.at(-1)?.item?.id ?? after;
        progress.value = { ...first, ...(isOver && { total: now }), done: now, after: last };
      });
    }
  });
}

export function accept(labels: LabelsById, { replace = false, field = target.value } = {}): void {
  saving.run(async (signal) => {
    const result = await requests.accept(field, labels, replace);
    saved.value = { ...result, field, labels, hasReplaced: replace };
    settled.value = new Set([...settled.value, ...result.written]);
    await showChanged(result.written, signal);
  });
}

export function undo({ field, labels, written }: Saved): void {
  saving.run(async (signal) => {
    await requests.withdraw(field, only(written, labels));
    const undone = new Set(written);
    saved.value = null;
    settled.value = new Set([...settled.value].filter((id) => !undone.has(id)));
    await showChanged(written, signal);
  });
}

export const only = (ids: number[], labels: LabelsById): LabelsById =>
  Object.fromEntries(ids.map((id) => [id, labels[id] ?? ""]));

export const labelsOf = (suggestions: Suggestion[]): LabelsById =>
  Object.fromEntries(suggestions.map(({ item, label }) => [item.id, label]));

async function showChanged(ids: number[], signal: AbortSignal): Promise<void> {
  pollStatus();
  const id = focused.value?.id;
  if (id !== undefined && ids.includes(id)) showEdited(await api.item(id, signal));
}

const isComplete = (one: Classification): one is Suggestion => Boolean(one.item && one.label);
