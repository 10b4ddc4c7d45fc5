/** What the views of this folder ask the server. */

import { ask, get } from "../api/client";
import type { Schemas } from "../api/types";

export type Neighbour = Schemas["Neighbour"];
export type Arrangement = Schemas["Arrangement"];
export type Overview = Schemas["Overview"];
export type Cell = Schemas["Cell"];
export type Spot = Schemas["Spot"];

type Body<Name extends keyof Schemas> = Partial<Schemas[Name]>;

export const explore = {
  neighbours: (id: number, body: Body<"NeighboursBody">, signal: AbortSignal) =>
    ask<Neighbour[]>("POST", `/items/${id}/neighbours`, body, signal),
  hubs: (where: string, signal: AbortSignal) =>
    get<Schemas["Hub"][]>(`/explore/hubs?${new URLSearchParams({ where })}`, signal),
  links: (ids: number[], signal: AbortSignal) =>
    ask<[number, number][]>("POST", "/explore/links", { ids }, signal),
  layout: (body: Body<"LayoutBody">, signal: AbortSignal) =>
    ask<Arrangement>("POST", "/explore/layout", body, signal),
  overview: (body: Body<"OverviewBody">, signal: AbortSignal) =>
    ask<Overview>("POST", "/explore/overview", body, signal),
  cell: (body: Body<"CellBody">, signal: AbortSignal) =>
    ask<Schemas["CellContents"]>("POST", "/explore/cell", body, signal),
  locate: (id: number, level: number, signal: AbortSignal) =>
    get<Spot | null>(`/items/${id}/cell?level=${level}`, signal),
};
