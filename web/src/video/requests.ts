/** What the player asks of the server. */

import { get, send } from "../api/client";
import type { Item, Schemas } from "../api/types";

export type Playback = Schemas["Playback"];

export interface Span {
  start: number;
  end: number;
}
export interface Cue extends Span {
  text: string;
}

const download = (path: string, signal: AbortSignal) => send("GET", path, undefined, signal);
const during = ({ start, end }: Span) => `start=${start}&end=${end}`;

export const videoApi = {
  playback: ({ id }: Item, signal: AbortSignal) => get<Playback>(`/items/${id}/playback`, signal),
  shots: ({ id }: Item, signal: AbortSignal) => get<Item[]>(`/items/${id}/shots`, signal),
  transcript: ({ id }: Item, signal: AbortSignal) => get<Cue[]>(`/items/${id}/transcript`, signal),
  segment: async ({ id }: Item, track: string, number: number, signal: AbortSignal) =>
    (await download(`/items/${id}/segments/${track}/${number}`, signal)).arrayBuffer(),
  frame: async ({ id }: Item, at: number, signal: AbortSignal) =>
    (await download(`/items/${id}/frame?at=${at}`, signal)).blob(),
  async clip({ id }: Item, span: Span, signal: AbortSignal): Promise<File> {
    const reply = await download(`/items/${id}/clip?${during(span)}`, signal);
    const name = reply.headers.get("Content-Disposition")?.split("''")[1] ?? "clip.mp4";
    return new File([await reply.blob()], decodeURIComponent(name));
  },
};

export const videoAddress = {
  media: ({ id }: Item) => `/api/items/${id}/media`,
  filmstrip: ({ id, sha256 }: Item, span: Span) =>
    `/api/items/${id}/filmstrip?${during(span)}&v=${sha256}`,
};
