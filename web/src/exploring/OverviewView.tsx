import "./overview.css";
import { matchingPart } from "../api/client";
import { NothingFound } from "../results/placeholders";
import { search } from "../state/results";
import { route } from "../state/route";
import { counted, number } from "../ui/format";
import { Icon } from "../ui/Icon";
import { CellDrawer } from "./CellDrawer";
import { OverviewMap } from "./OverviewMap";
import { Head } from "./parts";
import { Awaiting, usable, useViewReply } from "./reply";
import { explore, type Overview } from "./requests";
import { canZoom, vantage, zoom } from "./vantage";

/** The whole collection on a map of subjects, with the search's matches on it. */
export function OverviewView() {
  const { level, open } = vantage.value;
  const { focus } = route.value;
  const body = { ...matchingPart(search.value), level };
  const reply = useViewReply(body, (signal) => explore.overview(body, signal));
  const spot = useViewReply([focus, level], async (signal) =>
    focus === null ? null : explore.locate(focus, level, signal),
  );
  const overview = usable(reply);
  if (!overview?.total) {
    return (
      <main class="explore">
        {overview ? (
          <NothingFound />
        ) : (
          <Awaiting reply={reply} icon="overview" title="Mapping the collection…" />
        )}
      </main>
    );
  }
  return (
    <main class="explore">
      <Head title={headline(overview)} hint={hint(overview)}>
        <ZoomButton overview={overview} by={-1} />
        <ZoomButton overview={overview} by={1} />
      </Head>
      <div class="overview">
        <OverviewMap
          overview={overview}
          focus={(!spot.isStale && usable(spot)) || null}
          isBusy={reply.isStale}
        />
        {open && <CellDrawer key={`${level} ${open}`} column={open[0]} row={open[1]} />}
      </div>
    </main>
  );
}

function ZoomButton({ overview, by }: { overview: Overview; by: 1 | -1 }) {
  const label = by > 0 ? "Zoom in" : "Zoom out";
  return (
    <button
      type="button"
      class="button round"
      aria-label={label}
      title={label}
      aria-disabled={!canZoom(overview, by)}
      onClick={() => zoom(overview, by)}
    >
      <Icon name={by > 0 ? "plus" : "minus"} />
    </button>
  );
}

function headline({ total, hits }: Overview): string {
  if (hits === null) return counted(total, "picture");
  return hits ? `${counted(hits, "match", "matches")} among ${number(total)}` : "No good matches";
}

function hint({ hits }: Overview): string {
  if (hits === 0) return "Try other words or fewer filters, or open a tile to look for yourself.";
  if (hits) return "Bright tiles hold matches. Look near them too.";
  return "Each tile holds like pictures. Open one, or zoom in.";
}
