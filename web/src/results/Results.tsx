import "./results.css";
import { useMemo } from "preact/hooks";
import { listsAlbum } from "../collecting/albumState";
import { Grid } from "../grid/Grid";
import { isGoodMatch, isRanked } from "../state/query";
import { type Found, found, loadMore, search, searching } from "../state/results";
import { isShuffled, route } from "../state/route";
import { MoreToCome, NothingFound, SearchFailed, Searching } from "./placeholders";
import { Remarks, Summary } from "./Summary";
import { byMatch, byYear } from "./sections";

export function Results() {
  const current = found.value;
  const error = searching.error.value;
  const isStale = current?.search !== search.value;

  return (
    <main
      class={current && isRanked(current.search) ? "results ranked" : "results"}
      aria-busy={isStale && !error}
    >
      {error && isStale ? (
        <SearchFailed error={error} />
      ) : current ? (
        <Hits found={current} />
      ) : (
        <Searching />
      )}
    </main>
  );
}

function Hits({ found }: { found: Found }) {
  const { hits, search, isLeastAlike, isShortlist } = found;
  const { canvas } = route.value;
  const sections = useMemo(() => {
    if (isShuffled(search.sort) || (listsAlbum(search) && !search.sort))
      return [{ heading: null, hits }];
    if (!isRanked(search)) return byYear(hits);
    const isUndivided = isLeastAlike || isShortlist || (canvas && !hits.some(isGoodMatch));
    return isUndivided ? [{ heading: null, hits }] : byMatch(hits);
  }, [hits, search, canvas, isLeastAlike, isShortlist]);
  // A request for more is dropped while another runs, so the grid must ask again afterwards.
  const onNearEnd = searching.isRunning.value ? () => {} : loadMore;
  return (
    <>
      <Summary found={found} />
      <Remarks found={found} />
      {hits.length ? (
        <Grid sections={sections} search={found.searchText} onNearEnd={onNearEnd} />
      ) : (
        <NothingFound />
      )}
      <MoreToCome found={found} />
    </>
  );
}
