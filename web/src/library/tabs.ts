import { signal } from "@preact/signals";

export type Tab = "Folders" | "Catalogue" | "Search" | "Access";

/** The part of the library's dialog that is shown; null while it is closed. */
export const openTab = signal<Tab | null>(null);
