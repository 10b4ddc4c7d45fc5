/** What browsing asks the server, and when. */

import { ask, get, matchingPart } from "../api/client";
import { useReply } from "../api/reply";
import type { Schemas } from "../api/types";
import { drawnParts } from "../state/drawing";
import { isGoodMatch, isScored, searchFor } from "../state/query";
import { found, reruns, search } from "../state/results";
import { route } from "../state/route";

export type Branch = Schemas["Branch"];
export type Period = Schemas["Period"];
export type Strip = Schemas["Strip"];
export type Timeline = Schemas["Timeline"];
export type Of = Schemas["TreeBody"]["of"];
export type Tree = Schemas["Tree"];

/** Their ids, if the page has them all. The server then need not search again to count them. */
function allGoodMatches(): number[] | null {
  if (!found.value || !isScored(found.value.search)) return null;
  const { hits, search, total } = found.value;
  const good = hits.filter(isGoodMatch).map(({ id }) => id);
  return hits.length === total || (good.length < hits.length && !search.diverse) ? good : null;
}

/** Counts over the search with these `filters`. They follow its results, and never delay them. */
function useCounts<Reply>(path: string, filters: string[], settings: object = {}) {
  const isAnswered = found.value?.search === search.value;
  return useReply(
    (signal) => {
      if (!isAnswered) return null;
      const asked = searchFor({ ...route.value, filters }, drawnParts.value);
      const { where, ...scoring } = matchingPart(asked);
      const among = where === search.value.where && allGoodMatches();
      const counted = among ? { among } : scoring;
      return ask<Reply>("POST", path, { where, ...counted, ...settings }, signal);
    },
    // The facets are new whenever the results have been fetched from the top.
    [isAnswered, found.value?.facets, JSON.stringify(settings)],
  );
}

export const useTree = (filters: string[], settings: Partial<Schemas["TreeBody"]>) =>
  useCounts<Tree>("/tree", filters, settings);

export const useTimeline = () => useCounts<Timeline>("/dates", route.value.filters);

/** The tree and the details ask for the same place at the same time. */
const placesOnTheirWay = new Map<string, Promise<Branch[]>>();

function placeAt(path: string): Promise<Branch[]> {
  const reply =
    placesOnTheirWay.get(path) ?? get<Branch[]>(path).finally(() => placesOnTheirWay.delete(path));
  placesOnTheirWay.set(path, reply);
  return reply;
}

/** The branches down to an item or a path. There are none for what is not in the library. */
export function usePlace(node: number | string | null, of: Of = "folders"): Branch[] {
  const path =
    typeof node === "string"
      ? `/tree/place?${new URLSearchParams({ path: node, of })}`
      : `/items/${node}/place?of=${of}`;
  const [place, loading] = useReply(
    () => (node === null ? Promise.resolve([]) : placeAt(path)),
    [node],
  );
  return (!loading.error.value && place) || [];
}

export function useStrip(id: number, order: Strip["order"] | null, reach: number) {
  const query = new URLSearchParams({ reach: String(reach), ...(order && { order }) });
  return useReply(
    (signal) => get<Strip>(`/items/${id}/around?${query}`, signal),
    [id, order, reruns.value],
  );
}
