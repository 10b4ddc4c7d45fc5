/** What keeping and exporting ask of the server. */

import { ask, get, send } from "../api/client";
import type { Schemas, SearchBody } from "../api/types";

export type Album = Schemas["Album"];
export type Evaluation = Schemas["Evaluation"];
export type ExportReport = Required<Schemas["ExportReport"]>;
export type Format = Schemas["ExportBody"]["format"];
export type SavedSearch = Omit<Schemas["SavedSearch"], "request"> & { request: SearchBody };

/** The pictures that an action is about. */
export type Chosen = { ids: number[] } | { search: SearchBody };

export const albumApi = {
  list: () => get<Album[]>("/albums"),
  members: ({ id }: Album) => get<number[]>(`/albums/${id}/ids`),
  create: (name: string, ids: number[]) => ask<Album>("POST", "/albums", { name, ids }),
  rename: ({ id }: Album, name: string) => ask<Album>("PATCH", `/albums/${id}`, { name }),
  delete: ({ id }: Album) => send("DELETE", `/albums/${id}`),
  add: ({ id }: Album, ids: number[]) => ask<Album>("POST", `/albums/${id}/add`, { ids }),
  remove: ({ id }: Album, ids: number[]) => ask<Album>("POST", `/albums/${id}/remove`, { ids }),
  reorder: ({ id }: Album, ids: number[], before: number | null) =>
    ask<Album>("POST", `/albums/${id}/reorder`, { ids, before }),
};

export const searchApi = {
  list: () => get<SavedSearch[]>("/searches"),
  save: (name: string, search: SearchBody, replace: boolean) =>
    ask<SavedSearch>("POST", "/searches", { name, search, replace }),
  rename: ({ id }: SavedSearch, name: string) => send("PATCH", `/searches/${id}`, { name }),
  delete: ({ id }: SavedSearch) => send("DELETE", `/searches/${id}`),
};

export const exportApi = {
  prepare: (body: Chosen & { format: Format; k?: number; title?: string }, signal: AbortSignal) =>
    ask<Schemas["Download"]>("POST", "/exports", body, signal),
  report: (id: string, signal: AbortSignal) => get<ExportReport>(`/exports/${id}/report`, signal),
  address: (id: string) => `/api/exports/${id}`,
};

/** A search stands for all its good matches, of which the page may have loaded only some. */
export const idsOf = async (chosen: Chosen, signal?: AbortSignal): Promise<number[]> =>
  "ids" in chosen ? chosen.ids : ask<number[]>("POST", "/search/ids", chosen.search, signal);

export const evaluate = (body: object, signal: AbortSignal) =>
  ask<Evaluation>("POST", "/evaluate", body, signal);
