import { route } from "../state/route";
import { keepAlbumsCurrent } from "./albumState";
import { loadSavedSearches } from "./saved";
import { listenForSelecting } from "./selection";

/** Resolves once the route's search is known, which a saved search in the address delays. */
export async function startCollecting(): Promise<void> {
  keepAlbumsCurrent();
  listenForSelecting();
  addEventListener("focus", loadSavedSearches); // a command may have saved one
  const loading = loadSavedSearches();
  if (route.value.saved !== null) await loading;
}
