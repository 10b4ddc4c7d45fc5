/** The library's albums, kept current, and the one that the results are of. */

import { computed, signal } from "@preact/signals";
import type { SearchBody } from "../api/types";
import { isScored } from "../state/query";
import { refresh } from "../state/results";
import { go, HOME, type Route, route } from "../state/route";
import { status } from "../state/status";
import { counted } from "../ui/format";
import { say, sayFailure } from "../ui/overlays";
import { type Album, albumApi } from "./requests";
import { deselect } from "./selection";

export const albums = signal<Album[] | null>(null);

export const openAlbum = computed(() =>
  albums.value?.find(({ where }) => route.value.filters.includes(where)),
);

export const routeOfAlbum = ({ where }: Album): Route => ({ ...HOME, filters: [where] });

export const listsAlbum = (search: SearchBody): boolean =>
  !isScored(search) &&
  route.value.filters.some((filter) => /^album:(?!.*(\*$| OR ))/i.test(filter));

export function keepAlbumsCurrent(): void {
  computed(() => status.value?.revision).subscribe((revision) => revision && loadAlbums());
}

/** A failure leaves the old list. The status bar tells when the server is gone. */
export async function loadAlbums(): Promise<void> {
  albums.value = await albumApi.list().catch(() => albums.value);
}

/** Show a change at once, ahead of the next poll. */
export async function showChange(): Promise<void> {
  await Promise.all([loadAlbums(), openAlbum.value && refresh()]);
}

/** Follow the album to its new name, or leave it if it was deleted. */
export function replaceFilter(album: Album, renamed: Album | null): void {
  const { filters } = route.value;
  const others = filters.flatMap((old) => (old === album.where ? (renamed?.where ?? []) : old));
  if (filters.includes(album.where)) go({ filters: others }, { replace: true });
}

export async function removeFromAlbum(album: Album, ids: number[]): Promise<void> {
  const before = await albumApi.members(album);
  const { count } = await albumApi.remove(album, ids);
  deselect(ids);
  say(`${counted(before.length - count, "picture")} removed from ${album.name}.`, {
    label: "Undo",
    run: () => restore(album, before).then(showChange, sayFailure),
  });
  await showChange();
}

/** Put these back into the album, in this order. */
export async function restore(album: Album, ids: number[]): Promise<void> {
  await albumApi.add(album, ids);
  await albumApi.reorder(album, ids, null);
}
