/** Times in a recording, and where the player is. */

import { signal } from "@preact/signals";
import { numberOf } from "../api/fields";
import type { Item } from "../api/types";
import type { Span } from "./requests";

// Times are rounded to the millisecond, so a shot's own may fall just before its first frame.
const INSIDE = 0.002;

export const isRecorded = ({ kind }: Item): boolean => ["shot", "video", "audio"].includes(kind);

export const spanOf = (item: Item): Span => ({
  start: item.start ?? 0,
  end: item.end ?? numberOf(item, "duration") ?? 0,
});

/** Such as 1:05 or 2:01:05.4. */
export function clock(seconds: number, decimals = 0): string {
  const scale = 10 ** decimals;
  const cut = Math.floor(seconds * scale + 1e-6) / scale;
  const [hours, minutes] = [Math.floor(cut / 3600), Math.floor(cut / 60) % 60];
  const rest = (cut % 60).toFixed(decimals).padStart(decimals ? 3 + decimals : 2, "0");
  return hours ? `${hours}:${String(minutes).padStart(2, "0")}:${rest}` : `${minutes}:${rest}`;
}

export const secondsIn = (text: string): number =>
  text.split(":").reduce((sum, part) => 60 * sum + Number(part), 0);

/** A shot's place in its video, or the length of a whole file. */
export function timeOf(item: Item, decimals = 0): string {
  const { start, end } = spanOf(item);
  const [from, to] = [clock(start, decimals), clock(end, decimals)];
  return item.kind !== "shot" || from === to ? to : `${from}–${to}`;
}

/** The element that is playing, which the strip and the transcript steer. */
export const media = signal<HTMLVideoElement | null>(null);
export const now = signal(0);

export function seek(seconds: number): void {
  now.value = Math.max(0, seconds + INSIDE);
  if (media.value) media.value.currentTime = now.value;
}

/** The index of the last of `spans` that has begun; -1 if none has. */
export const begun = (spans: { start?: number | null }[], time: number): number =>
  spans.findLastIndex(({ start }) => (start ?? 0) <= time + INSIDE);
