import { ask, get, send } from "../api/client";
import type { Schemas } from "../api/types";

export type Copy = Schemas["Copy"];
export type Group = Schemas["CopyGroup"];
export type Review = Schemas["CopyReview"];
export type Search = Schemas["CopySearch"];

export const duplicates = {
  review(where: string, dismissed: boolean, after: number, signal: AbortSignal) {
    const query = new URLSearchParams({ where, dismissed: `${dismissed}`, after: `${after}` });
    return get<Review>(`/duplicates/review?${query}`, signal);
  },
  /** GET asks, PUT starts and DELETE stops. */
  search: (method: "GET" | "PUT" | "DELETE", signal: AbortSignal) =>
    ask<Search>(method, "/duplicates/search", undefined, signal),
  setDismissed: (ids: number[], dismissed: boolean) =>
    send("POST", `/duplicates/${dismissed ? "dismiss" : "restore"}`, { ids }),
  setBest: (id: number, isChosen: boolean) =>
    ask<Group>(isChosen ? "PUT" : "DELETE", `/duplicates/best/${id}`),
};
