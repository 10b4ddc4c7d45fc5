/** What cataloguing asks the server. */

import { signal } from "@preact/signals";
import { ask, get, send } from "../api/client";
import { useReply } from "../api/reply";
import type { Item, Schemas } from "../api/types";
import { showEdited } from "../state/focus";
import { refresh, reruns } from "../state/results";
import { go, route } from "../state/route";

export type Manifestation = Schemas["Manifestation"];
export type Scheme = Schemas["Scheme"];
export type Statement = Schemas["Statement"];
export type Structure = Schemas["Structure"];

export const TOP = "top";

const fileOf = (item: number, file: number) => `/items/${item}/manifestations/${file}`;

export const catalogue = {
  create: (body: Partial<Schemas["UnitBody"]>) => ask<Item>("POST", "/units", body),
  move: (unit: number, to: number | null, position?: number) =>
    ask<Item>("PUT", `/units/${unit}/place`, { to, position }),
  delete: (unit: number) => ask<number>("DELETE", `/units/${unit}?with_parts=true`),
  file: (ids: number[], under: number | null) => ask<number>("POST", "/filing", { ids, under }),
  define: (body: Schemas["SchemeBody"]) => ask<Scheme>("POST", "/schemes", body),
  deleteScheme: (name: string) => send("DELETE", `/schemes?${new URLSearchParams({ name })}`),
  join: (ids: number[]) => ask<Manifestation[]>("POST", "/manifestations", { ids }),
  part: (item: number, file: number) => ask<Manifestation[]>("DELETE", fileOf(item, file)),
  show: (item: number, file: number) => ask<Manifestation[]>("POST", `${fileOf(item, file)}/show`),
  setRole: (item: number, file: number, role: string) =>
    ask<Manifestation[]>("PATCH", fileOf(item, file), { role }),
  original: (item: number, file: number) => `/api${fileOf(item, file)}/original`,
};

const changes = signal(0);

/** A reply that is fetched again whenever the library or one of `inputs` changes. */
export const useCurrent = <Reply>(path: string, ...inputs: unknown[]) =>
  useReply((signal) => get<Reply>(path, signal), [path, reruns.value, changes.value, ...inputs]);

/** Show a change at once, ahead of the next poll. What the item in focus inherits may differ. */
export async function showChange(): Promise<void> {
  changes.value++;
  const id = route.value.view ?? route.value.focus;
  await Promise.all([refresh(), id !== null && get<Item>(`/items/${id}`).then(showEdited)]);
}

/** The route in which all views are about another item: in the viewer, if that is open. */
export const routeTo = (id: number | null) =>
  route.value.view === null ? { focus: id } : { view: id, focus: route.value.focus && id };

export const turnTo = (id: number | null): void => go(routeTo(id), { replace: true });
