/** Playing by the cheapest way that works: the file itself, its picture copied, or converted. */

import { ApiError } from "../api/client";
import type { Item } from "../api/types";
import { type Playback, videoAddress, videoApi } from "./requests";
import { nextEvent, stream, type Track } from "./streaming";
import { now } from "./time";

type Way = "original" | Track[];

/** Starts from `now`, and goes on until `signal` ends it or every way has failed. */
export async function play(media: HTMLMediaElement, item: Item, signal: AbortSignal) {
  const playback = await videoApi.playback(item, signal);
  let failure: unknown;
  for (const way of waysFor(media, playback)) {
    const attempt = new AbortController();
    const ended = AbortSignal.any([signal, attempt.signal]);
    const running = [nextEvent(media, ["error"], ended)];
    const start = now.peek();
    if (way === "original") media.src = videoAddress.media(item);
    else running.push(stream(media, item, playback, way, ended));
    media.currentTime = start;
    media.play().catch(() => {}); // a browser may insist on a click first
    failure = await Promise.race(running).catch((error) => error);
    attempt.abort();
    signal.throwIfAborted();
  }
  if (failure instanceof ApiError) throw failure;
  throw new ApiError("this browser cannot play the file; save a clip, or download the original");
}

function waysFor(media: HTMLMediaElement, { original, picture, sound }: Playback): Way[] {
  const known = (tracks: Playback["sound"]) =>
    Object.entries(tracks).filter(([, type]) => window.MediaSource?.isTypeSupported(type));
  const heard = known(sound).slice(0, 1);
  const streams = Object.keys(picture).length
    ? known(picture).map((track) => [track, ...heard])
    : heard.map((track) => [track]);
  return original && media.canPlayType(original) ? ["original", ...streams] : streams;
}
