import "./results.css";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { Grid } from "../grid/Grid";
import { isGoodMatch, isRanked } from "../state/query";
import { type Found, found, loadMore, search, searching } from "../state/results";
import { route } from "../state/route";
import { Failure, Placeholder } from "../ui/messages";
import { NothingFound, SearchFailed } from "./placeholders";
import { Remarks, Summary } from "./Summary";
import { byMatch, byYear } from "./sections";

export function Results() {
  const current = found.value;
  const error = searching.error.value;
  const isStale = current?.search !== search.value;
  // Each search gets a grid of its own, at the top and with nothing remembered. While drawing,
  // the one grid stays, so that pictures which still match do not blink.
  const key = route.value.canvas ? "drawing" : JSON.stringify(current?.search);
  const scroller = useRef<HTMLElement>(null);
  useLayoutEffect(() => scroller.current?.scrollTo({ top: 0 }), [current?.search]);

  return (
    <main ref={scroller} class="results" aria-busy={isStale && !error}>
      {error && isStale ? (
        <SearchFailed error={error} />
      ) : current ? (
        <Hits key={key} found={current} />
      ) : (
        <Placeholder icon="search" title="Searching…">
          <p>The first search after a start can take a few seconds.</p>
        </Placeholder>
      )}
    </main>
  );
}

function Hits({ found }: { found: Found }) {
  const { hits, search, isLeastAlike } = found;
  const { canvas } = route.value;
  const sections = useMemo(() => {
    if (!isRanked(search)) return byYear(hits);
    const isUndivided = isLeastAlike || (canvas && !hits.some(isGoodMatch));
    return isUndivided ? [{ heading: null, hits }] : byMatch(hits);
  }, [hits, search, canvas, isLeastAlike]);
  // A request for more is dropped while another runs, so the grid must ask again afterwards.
  const onNearEnd = searching.isRunning.value ? () => {} : loadMore;
  return (
    <>
      <Summary found={found} />
      <Remarks found={found} />
      {hits.length ? <Grid sections={sections} onNearEnd={onNearEnd} /> : <NothingFound />}
      <Failure of={searching} />
    </>
  );
}
