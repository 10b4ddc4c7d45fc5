/** Playing a file from segments that the server converts, through Media Source Extensions. */

import type { Item } from "../api/types";
import { type Playback, videoApi } from "./requests";

const AHEAD = 3; // segments
const FURTHEST_KEYFRAME = 6; // segments back

export type Track = [name: string, mediaType: string];

/** Goes on until it fails or `signal` ends it. */
export async function stream(
  media: HTMLMediaElement,
  item: Item,
  playback: Playback,
  tracks: Track[],
  signal: AbortSignal,
): Promise<void> {
  const source = new MediaSource();
  media.src = URL.createObjectURL(source);
  await nextEvent(source, ["sourceopen"], signal).finally(URL.revokeObjectURL.bind(URL, media.src));
  source.duration = playback.duration;
  const feeds = tracks.map(
    ([name, type]) => new Feed(name, source.addSourceBuffer(type), playback),
  );
  media.addEventListener(
    "seeking",
    () => {
      for (const feed of feeds) feed.forgetEvicted();
    },
    { signal },
  );

  async function keepFed(feed: Feed) {
    while (!signal.aborted) {
      const number = feed.wanted(media.currentTime);
      if (number !== undefined) {
        await feed.append(number, await videoApi.segment(item, feed.track, number, signal), signal);
        continue;
      }
      if (source.readyState === "open" && feeds.every((each) => each.isAtEnd)) source.endOfStream();
      await nextEvent(media, ["timeupdate", "seeking"], signal);
    }
  }
  await Promise.all(feeds.map(keepFed));
}

/** One track's buffer, and which segments are in it. */
class Feed {
  readonly #loaded = new Set<number>();
  readonly #length: number;
  readonly #last: number;

  constructor(
    readonly track: string,
    readonly buffer: SourceBuffer,
    readonly playback: Playback,
  ) {
    buffer.timestampOffset = -playback.lead_seconds;
    this.#length = playback.segment_seconds;
    this.#last = Math.ceil(playback.duration / this.#length) - 1;
  }

  get isAtEnd(): boolean {
    return this.#loaded.has(this.#last) && !this.buffer.updating;
  }

  wanted(time: number): number | undefined {
    const current = Math.min(Math.floor(time / this.#length), this.#last);
    // A copied segment starts at a keyframe, so an earlier one may hold this moment.
    if (this.track === "copy" && !this.#holds(Math.min(time, this.playback.duration - 0.1))) {
      const earlier = this.#lacking(current, -1, FURTHEST_KEYFRAME);
      if (earlier !== undefined) return earlier;
      if (current >= FURTHEST_KEYFRAME) throw new Error("its keyframes are too far apart");
    }
    return this.#lacking(current, 1, AHEAD);
  }

  async append(number: number, bytes: ArrayBuffer, signal: AbortSignal): Promise<void> {
    const { buffer } = this;
    if (bytes.byteLength) {
      if (this.track in this.playback.sound) {
        // Sound comes with a margin, which hides the encoder's run-up.
        buffer.appendWindowEnd = Number.POSITIVE_INFINITY;
        buffer.appendWindowStart = number * this.#length;
        buffer.appendWindowEnd = Math.min((number + 1) * this.#length, this.playback.duration);
      }
      buffer.appendBuffer(bytes);
      await nextEvent(buffer, ["updateend"], signal);
      // Its last frame may have overlapped the next keyframe, which the browser then drops.
      for (const later of this.#loaded) if (later > number) this.#loaded.delete(later);
    }
    this.#loaded.add(number);
  }

  forgetEvicted(): void {
    for (const number of this.#loaded) {
      const start = number * this.#length;
      const end = Math.min(start + this.#length, this.playback.duration);
      if (!this.#holds((start + end) / 2) || !this.#holds(end - 0.1)) this.#loaded.delete(number);
    }
  }

  #lacking(from: number, step: number, count: number): number | undefined {
    return Array.from({ length: count }, (_, index) => from + step * index).find(
      (number) => number >= 0 && number <= this.#last && !this.#loaded.has(number),
    );
  }

  #holds(time: number): boolean {
    const ranges = this.buffer.buffered;
    for (let index = 0; index < ranges.length; index++)
      if (ranges.start(index) <= time && time <= ranges.end(index)) return true;
    return false;
  }
}

export function nextEvent(target: EventTarget, types: string[], signal: AbortSignal) {
  const heard = new AbortController();
  return new Promise<void>((resolve, reject) => {
    signal.throwIfAborted();
    for (const type of types) target.addEventListener(type, () => resolve(), heard);
    signal.addEventListener("abort", () => reject(signal.reason), heard);
  }).finally(() => heard.abort());
}
