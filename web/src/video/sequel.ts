/** What must follow the search's shot in a video, and how the address says so. */

import type { Part } from "../api/types";
import { isId } from "../state/marks";

export const USUAL_SECONDS = 10;

export interface Sequel {
  words: string;
  /** The id of an example. */
  like: number | null;
  within: number;
}

export function sequelOf(query: URLSearchParams): Sequel | null {
  const [words, like] = [query.get("then")?.trim() ?? "", query.get("thenlike") ?? ""];
  if (!words && !isId(like)) return null;
  const within = Number(query.get("within") ?? Number.NaN);
  return {
    words,
    like: isId(like) ? Number(like) : null,
    within: within >= 0 ? within : USUAL_SECONDS,
  };
}

export function writeSequel(query: URLSearchParams, sequel: Sequel | null): void {
  if (!sequel) return;
  if (sequel.words) query.set("then", sequel.words);
  if (sequel.like !== null) query.set("thenlike", String(sequel.like));
  query.set("within", String(sequel.within));
}

export function followed(first: Part | undefined, sequel: Sequel | null): Part | undefined {
  if (!first || !sequel) return first;
  const parts: Part[] = sequel.words ? [{ type: "text", text: sequel.words, weight: 1 }] : [];
  if (sequel.like !== null) parts.push({ type: "item", id: sequel.like, weight: 1 });
  const second: Part = { type: "sum", parts, weight: 1 };
  return { type: "then", first, second, within: sequel.within, weight: 1 };
}
