/** The one dialog and the one passing message of the page, from wherever they are asked for. */

import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { sentence } from "./format";

const SHOWN_MS = 8000;

interface Toast {
  text: string;
  action?: { label: string; run: () => void };
}

export const sheet = signal<VNode | null>(null);
export const toast = signal<Toast | null>(null);

export function openSheet(content: VNode): void {
  sheet.value = content;
}

export function closeSheet(): void {
  sheet.value = null;
}

export function say(text: string, action?: Toast["action"]): void {
  const message = { text, action };
  toast.value = message;
  setTimeout(() => {
    if (toast.value === message) toast.value = null;
  }, SHOWN_MS);
}

export const sayFailure = (error: Error): void => say(sentence(error.message));
