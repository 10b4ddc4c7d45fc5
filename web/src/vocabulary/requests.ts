import { ask, get, send } from "../api/client";
import type { Schemas } from "../api/types";

export type Term = Schemas["Term"];
export type TermList = Schemas["TermList"];
export type TagSuggestion = Schemas["TagSuggestion"];
export type VocabularyStatus = Schemas["VocabularyStatus"];

const TERMS = "/vocabulary/terms";

export const vocabularyApi = {
  status: (signal: AbortSignal) => get<VocabularyStatus>("/vocabulary", signal),
  setClosed: (closed: boolean, signal: AbortSignal) =>
    send("PUT", "/vocabulary", { closed }, signal),
  clear: (signal: AbortSignal) => send("DELETE", "/vocabulary", undefined, signal),
  /** Below 0 are the top terms. */
  narrower: (broader: number, used: boolean, k: number, signal: AbortSignal) =>
    get<TermList>(`${TERMS}?used=${used}&k=${k}${broader ? `&broader=${broader}` : ""}`, signal),
  term: (id: number, signal: AbortSignal) => get<Term>(`${TERMS}/${id}`, signal),
  save: (id: number | undefined, body: Schemas["TermEditBody"], signal: AbortSignal) =>
    ask<Term>(id ? "PATCH" : "POST", id ? `${TERMS}/${id}` : TERMS, body, signal),
  remove: (id: number, signal: AbortSignal) => send("DELETE", `${TERMS}/${id}`, undefined, signal),
  suggest: (typed: string, signal: AbortSignal) =>
    get<TagSuggestion[]>(
      `/vocabulary/suggestions?${new URLSearchParams({ typed, k: "8" })}`,
      signal,
    ),
  importSkos: (file: Blob, language: string, signal: AbortSignal) =>
    ask<Schemas["VocabularyReport"]>(
      "POST",
      `/vocabulary/skos?${new URLSearchParams({ language })}`,
      file,
      signal,
    ),
};
