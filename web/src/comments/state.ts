/** The comments of the item in focus, which its picture, its text and its details all show. */

import { signal } from "@preact/signals";
import { Task } from "../api/task";
import type { Item } from "../api/types";
import { type Comment, commentsApi } from "./requests";

export interface Words {
  quote: string;
  field?: string;
  offset?: number;
}

/** What the comment that is being written is about. */
export type Subject = { on: "item" | "region" | "time" } | ({ on: "words" } & Words);

const loaded = signal<{ id: number; comments: Comment[] } | null>(null);

export const loadingComments = new Task();
export const subject = signal<Subject | null>(null);
/** The comment that is pointed at, in any of the places that show it. */
export const lit = signal<number | null>(null);

export const commentsOf = ({ id }: Item): Comment[] =>
  loaded.value?.id === id ? loaded.value.comments : [];

export const loadComments = ({ id }: Item): Promise<void> =>
  loadingComments.run(async (signal) => {
    loaded.value = { id, comments: await commentsApi.of(id, signal) };
  });

export const lighting = ({ id }: Comment) => ({
  "data-lit": lit.value === id ? "" : undefined,
  onPointerEnter: () => {
    lit.value = id;
  },
  onPointerLeave: () => {
    lit.value = null;
  },
});

/** Bring a comment's words into view, from its box or its mark. */
export function reveal({ id }: Comment): void {
  document.querySelector<HTMLElement>(`[data-comment="${id}"]`)?.focus();
}

/** Boxes are numbered, so that each can be told from its comment. */
export const numberOf = (comment: Comment, all: Comment[]): number =>
  all.filter(({ box }) => box).indexOf(comment) + 1;
