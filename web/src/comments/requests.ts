import { ask, get, send } from "../api/client";
import type { Schemas } from "../api/types";

export type Comment = Schemas["Comment"];
export type Mark = NonNullable<Comment["mark"]>;
export type NewComment = Partial<Schemas["CommentBody"]>;

export const MARKS: Record<Mark, string> = {
  person: "Person",
  place: "Place",
  institution: "Institution",
  date: "Date",
};

export const commentsApi = {
  of: (item: number, signal: AbortSignal) => get<Comment[]>(`/items/${item}/comments`, signal),
  add: (item: number, body: NewComment, signal: AbortSignal) =>
    ask<Comment>("POST", `/items/${item}/comments`, body, signal),
  edit: (id: number, body: Schemas["CommentEditBody"], signal: AbortSignal) =>
    ask<Comment>("PATCH", `/comments/${id}`, body, signal),
  remove: (id: number, signal: AbortSignal) => send("DELETE", `/comments/${id}`, undefined, signal),
};
