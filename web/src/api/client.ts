/** How the page asks the server, and the requests that several of its parts share. */

import type { Example } from "../state/route";
import type * as Api from "./types";

export class ApiError extends Error {
  constructor(
    message: string,
    /** Of a fault in a filter, in code points from 0. */
    readonly position: number | null = null,
  ) {
    super(message);
  }
}

export class ServerGone extends ApiError {
  constructor() {
    super("Findsight is not answering");
  }
}

export async function send(method: string, path: string, body?: object, signal?: AbortSignal) {
  const isFile = body instanceof Blob;
  const response = await fetch(`/api${path}`, {
    method,
    signal,
    body: isFile ? body : JSON.stringify(body),
    headers: body && { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
  }).catch(() => {
    throw new ServerGone();
  });
  if (response.ok) return response;
  const problem: Api.Problem = await response
    .json()
    .catch(() => ({ error: `the server failed with error ${response.status}` }));
  throw new ApiError(problem.error, problem.position);
}

export async function ask<Reply>(...request: Parameters<typeof send>): Promise<Reply> {
  return (await send(...request)).json();
}

export const get = <Reply>(path: string, signal?: AbortSignal) =>
  ask<Reply>("GET", path, undefined, signal);

/** The part of a search that decides which pictures match, whatever their order. */
export function matchingPart(search: Api.SearchBody) {
  const { query, where, relevant, irrelevant, targets, feedback } = search;
  return { query, where, relevant, irrelevant, targets, feedback };
}

export const api = {
  search: (body: Api.SearchBody, signal: AbortSignal) =>
    ask<Api.SearchResult>("POST", "/search", body, signal),
  split: (line: string, signal: AbortSignal) =>
    get<Api.Line>(`/split?${new URLSearchParams({ line })}`, signal),
  upload: (picture: Blob, signal: AbortSignal) =>
    ask<Api.Upload>("POST", "/uploads", picture, signal),
  uploaded: async (id: string, signal: AbortSignal) =>
    (await send("GET", `/uploads/${encodeURIComponent(id)}`, undefined, signal)).blob(),
  lines: async (picture: Blob, signal: AbortSignal) =>
    (await send("POST", "/lines", picture, signal)).blob(),
  item: (id: number, signal: AbortSignal) => get<Api.Item>(`/items/${id}`, signal),
  items: (ids: number[], signal: AbortSignal) => ask<Api.Item[]>("POST", "/items", { ids }, signal),
  edit: (id: number, fields: Api.Changes, signal: AbortSignal) =>
    ask<Api.Item>("PATCH", `/items/${id}`, { fields }, signal),
  explain: (id: number, search: Api.SearchBody, signal: AbortSignal) => {
    const { where: _, ...body } = matchingPart(search);
    return ask<Api.Reason[]>("POST", `/items/${id}/explain`, body, signal);
  },
  trace: ({ type, id }: Example, detail: number, signal: AbortSignal) =>
    get<Api.Tracing>(
      `/trace?${new URLSearchParams({ [type]: `${id}`, detail: `${detail}` })}`,
      signal,
    ),
  descriptors: (signal: AbortSignal) => get<Api.Descriptor[]>("/descriptors", signal),
  setEnabled: (name: string, enabled: boolean, signal: AbortSignal) =>
    ask<Api.Descriptor[]>("PUT", `/descriptors/${name}`, { enabled }, signal),
  status: () => get<Api.Status>("/status"),
  skipped: (signal: AbortSignal) => get<Api.Skipped[]>("/skipped", signal),
  setPaused: (paused: boolean, signal: AbortSignal) => send("PUT", "/indexing", { paused }, signal),
};

type Versioned = Pick<Api.Item, "id" | "sha256">;

let viewer = "";

/** Viewers get different pictures, and a browser's cache must not show them each other's. */
export function keepPicturesApartFor(name: string): void {
  viewer = name;
}

const version = ({ sha256 }: Versioned) => (sha256 ? `?v=${sha256}${viewer}` : "");

export const address = {
  preview: (item: Versioned & { moment?: number | null }) =>
    item.moment
      ? `/api/items/${item.id}/preview${version(item) || "?"}&moment=${item.moment}`
      : `/api/items/${item.id}/preview${version(item)}`,
  picture: (item: Versioned, size = 2048) =>
    `/api/items/${item.id}/picture${version(item) || "?"}&size=${size}`,
  original: (item: Versioned) => `/api/items/${item.id}/original`,
  upload: (id: string) => `/api/uploads/${encodeURIComponent(id)}`,
  example: (example: Example): string =>
    example.type === "item" ? address.preview(example) : address.upload(example.id),
};
