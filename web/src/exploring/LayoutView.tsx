import type { Hit } from "../api/types";
import { NothingFound, SearchFailed, Searching } from "../results/placeholders";
import { isGoodMatch, isRanked } from "../state/query";
import { type Found, found, search, searching } from "../state/results";
import { go, route } from "../state/route";
import { useWays } from "../tuning/descriptors";
import { counted, number } from "../ui/format";
import { Thumb } from "../ui/Thumb";
import { Head, tabStop } from "./parts";
import { Awaiting, usable, useViewReply } from "./reply";
import { type Arrangement, explore } from "./requests";
import { cellStyle, followArrows, isPortrait } from "./space";

const COUNTS = [30, 60, 120];

/** The first results, with like ones side by side. `at` is their count and a descriptor. */
export function LayoutView() {
  const current = found.value;
  const error = current?.search === search.value ? null : searching.error.value;
  return (
    <main class="explore">
      {error ? (
        <SearchFailed error={error} />
      ) : !current ? (
        <Searching />
      ) : current.hits.length ? (
        <Layout found={current} />
      ) : (
        <NothingFound />
      )}
    </main>
  );
}

function Layout({ found }: { found: Found }) {
  const [wanted, named] = route.value.at.split(".");
  const count = COUNTS.find((count) => `${count}` === wanted) ?? (isPortrait.value ? 30 : 60);
  const ways = useWays();
  const way = named ?? "";
  const choose = (count: number | string, way: string) =>
    go({ at: way ? `${count}.${way}` : `${count}` }, { replace: true });

  const hits = found.hits.slice(0, count);
  const ids = hits.map((hit) => hit.id);
  const body = { ids, aspect: isPortrait.value ? 0.65 : 1.25, using: way || null };
  const reply = useViewReply(body, async (signal) => ({
    hits,
    arrangement: await explore.layout(body, signal),
  }));
  const shown = usable(reply);
  const hasWeaker = isRanked(found.search) && hits.some(isGoodMatch) && !hits.every(isGoodMatch);
  const some = isRanked(found.search) ? "The best" : "The first";
  return (
    <>
      <Head
        title={
          hits.length < found.total ? `${some} ${number(count)}` : counted(found.total, "picture")
        }
        hint={`Similar pictures lie side by side.${hasWeaker ? " The small ones are weaker matches." : ""}`}
      >
        <label>
          Alike in
          <select value={way} onChange={({ currentTarget }) => choose(count, currentTarget.value)}>
            <option value="">General</option>
            {ways.map(({ name, label }) => (
              <option key={name} value={name}>
                {label}
              </option>
            ))}
          </select>
        </label>
        <label>
          Show
          <select value={count} onChange={({ currentTarget }) => choose(currentTarget.value, way)}>
            {COUNTS.map((count) => (
              <option key={count}>{count}</option>
            ))}
          </select>
        </label>
      </Head>
      {shown ? (
        <Pictures {...shown} shrinksWeaker={hasWeaker} isBusy={reply.isStale} />
      ) : (
        <Awaiting reply={reply} icon="layout" title="Laying the pictures out…" />
      )}
    </>
  );
}

interface PicturesProps {
  hits: Hit[];
  arrangement: Arrangement;
  shrinksWeaker: boolean;
  isBusy: boolean;
}

function Pictures({ hits, arrangement, shrinksWeaker, isBusy }: PicturesProps) {
  const { columns, rows, spots } = arrangement;
  const stop = tabStop(spots);
  return (
    <div class="explore-stage">
      <section
        class="explore-grid explore-layout"
        aria-label="Pictures by similarity"
        aria-busy={isBusy}
        style={{ "--columns": columns, "--rows": rows }}
        onKeyDown={followArrows}
      >
        {hits.map((hit) => {
          const spot = spots.find(({ id }) => id === hit.id);
          const isWeaker = shrinksWeaker && !isGoodMatch(hit);
          return (
            spot && (
              <div
                key={hit.id}
                class={isWeaker ? "explore-tile weaker" : "explore-tile"}
                style={cellStyle(spot.column, spot.row)}
              >
                <Thumb item={hit} tabIndex={hit.id === stop ? 0 : -1} />
              </div>
            )
          );
        })}
      </section>
    </div>
  );
}
