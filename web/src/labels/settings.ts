/** How labels are suggested. In the Labels view the address holds it, and elsewhere this module. */

import { computed, signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { Task } from "../api/task";
import { go, route } from "../state/route";
import { type FieldInUse, type Method, requests } from "./requests";

const NAMES = [
  "from",
  "field",
  "words",
  "into",
  "among",
  "using",
  "vote",
  "k",
  "hierarchy",
  "relabel",
] as const;

export type Name = (typeof NAMES)[number];
export type Settings = Record<Name, string>;

const elsewhere = signal("");
const text = computed(() => (route.value.show === "labels" ? route.value.at : elsewhere.value));

export const settings = computed(() => {
  const given = new URLSearchParams(text.value);
  return Object.fromEntries(NAMES.map((name) => [name, given.get(name) ?? ""])) as Settings;
});

export function change(changes: Partial<Settings>): void {
  const given = Object.entries({ ...settings.value, ...changes }).filter(([, value]) => value);
  const at = `${new URLSearchParams(given)}`;
  elsewhere.value = at;
  if (route.value.show === "labels") go({ at }, { replace: true });
}

export const fields = signal<FieldInUse[] | null>(null);
export const loadingFields = new Task();

export function useFields(): void {
  useEffect(() => {
    loadingFields.run(async (signal) => {
      fields.value = await requests.fields(signal);
    });
  }, []);
}

export const isFromWords = computed(() => settings.value.from === "words");

const usualField = computed(() =>
  fields.value?.some(({ name, labels }) => name === "tag" && labels > 1) ? "tag" : "folder",
);
export const field = computed(() => settings.value.field || usualField.value);

/** Words and folders name no field that could take a label, so one has to be chosen. */
export const needsTarget = computed(
  () => isFromWords.value || ["folder", "path"].includes(field.value),
);
export const target = computed(() =>
  needsTarget.value ? settings.value.into.toLowerCase() || "tag" : field.value,
);

const methodText = computed(() => {
  const { words, among, using, vote, k, hierarchy } = settings.value;
  const listed = words.split(",").filter((word) => word.trim());
  if (isFromWords.value ? !listed.length : !fields.value) return "null";
  const method = isFromWords.value
    ? { words: listed, hierarchy }
    : { field: field.value, among, using, vote, k: Number(k), hierarchy };
  return JSON.stringify(method, (_, value) => value || undefined);
});

/** The same object for as long as it says the same, and null while there is nothing to ask. */
export const method = computed((): Method | null => JSON.parse(methodText.value));
