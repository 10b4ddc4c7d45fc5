/** Who is looking, and what they may do. */

import { computed, signal } from "@preact/signals";
import { keepPicturesApartFor } from "../api/client";
import { status } from "../state/status";
import { type Account, sessionApi } from "./requests";

const VISITOR: Account = { id: 0, name: "", role: "guest" };

/** Null in a library without accounts, which has no login. */
export const account = signal<Account | null>(VISITOR);

export const may = computed(() => {
  const role = account.value?.role ?? "archivist";
  return { edit: role !== "guest", manage: role === "archivist" };
});

export const isVisitor = computed(() => account.value?.id === VISITOR.id);

let isSwitching = false;

/** The page is built for one viewer. For another it starts again, so that nothing is left over. */
export async function learnWhoIsLooking(): Promise<void> {
  account.value = await sessionApi.get().catch(() => VISITOR);
  const viewer = (one: Account | null) => (one ? `-${one.role}-${one.id}` : "");
  keepPicturesApartFor(viewer(account.value));
  status.subscribe((latest) => {
    const isOther = latest && viewer(latest.account) !== viewer(account.peek());
    if (isOther && !isSwitching) location.reload();
  });
}

/** Become another viewer by `steps`, which the status must not interrupt, and start again. */
export async function whileSwitching(steps: () => Promise<unknown>, address?: string) {
  isSwitching = true;
  await steps().catch((error) => {
    isSwitching = false;
    throw error;
  });
  if (address) location.replace(address);
  else location.reload();
}
