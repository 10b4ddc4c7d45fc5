import "./spiral.css";
import type { Hit } from "../api/types";
import { ExampleThumb } from "../regions/ExampleThumb";
import { NothingFound, SearchFailed, Searching } from "../results/placeholders";
import { drawnParts } from "../state/drawing";
import { isScored, kindsIn } from "../state/query";
import { found, search, searching } from "../state/results";
import { route } from "../state/route";
import { DescriptorWeights } from "../tuning/DescriptorWeights";
import { Icon } from "../ui/Icon";
import { Link } from "../ui/Link";
import { Placeholder } from "../ui/messages";
import { Learning } from "./Learning";
import { canUndo, setTarget, undo } from "./marking";
import { type Seat, Spiral } from "./Spiral";
import { SLOTS, scoreAt, TURN } from "./slots";

/** The best results wind out from the query, and dragging one says how well it should match. */
export function SpiralView() {
  const error = searching.error.value;
  const isStale = found.value?.search !== search.value;
  return (
    <main class="spiral-view" aria-busy={isStale && !error}>
      {error && isStale ? (
        <SearchFailed error={error} />
      ) : !isScored(search.value) ? (
        <NoQuery />
      ) : !found.value || !isScored(found.value.search) ? (
        <Searching />
      ) : found.value.hits.length ? (
        <Workspace hits={found.value.hits} />
      ) : (
        <NothingFound />
      )}
    </main>
  );
}

function Workspace({ hits }: { hits: Hit[] }) {
  const { examples, words, focus } = route.value;
  const targets = new Map(route.value.targets);
  const scoreOf = (hit: Hit) => targets.get(hit.id) ?? hit.score;
  // A moved picture stays in view, where it was put.
  const shown = hits
    .toSorted((a, b) => +targets.has(b.id) - +targets.has(a.id) || b.score - a.score)
    .slice(0, SLOTS.length)
    .sort((a, b) => scoreOf(b) - scoreOf(a));
  const seats = SLOTS.flatMap((slot, rank): Seat[] => {
    const hit = shown[rank];
    return hit ? [{ hit, slot, isMoved: targets.has(hit.id) }] : [];
  });
  const move = ({ hit }: Seat, radius: number) =>
    setTarget(hit.id, scoreAt(radius, shown.map(scoreOf)));
  const chosen = seats.find(({ hit }) => hit.id === focus);
  const kinds = kindsIn(route.value, drawnParts.value);
  return (
    <div class="spiral-workspace">
      <div class="spiral-room">
        <Spiral seats={seats} onMove={move}>
          {examples[0] ? (
            <ExampleThumb example={examples[0]} />
          ) : (
            <span>{words || <Icon name="search" />}</span>
          )}
        </Spiral>
      </div>
      <section class="spiral-lesson tuning">
        <h1>Teach the search</h1>
        <p class="muted">
          Drag good pictures towards the centre and poor ones away, or press ↑ and ↓ on them.
          {!kinds.length && " The others follow."}
        </p>
        <div class="spiral-buttons">
          {Object.entries({ Nearer: -TURN, Farther: TURN }).map(([label, step]) => (
            <button
              key={label}
              type="button"
              class="button outlined"
              title={chosen ? undefined : "Press a picture first"}
              disabled={!chosen}
              onClick={() => chosen && move(chosen, chosen.slot.radius + step)}
            >
              {label}
            </button>
          ))}
          <button type="button" class="button outlined" disabled={!canUndo()} onClick={undo}>
            Undo
          </button>
        </div>
        {kinds.map((kind) => (
          <DescriptorWeights key={kind} kind={kind} />
        ))}
        {kinds.length > 0 && (
          <p class="muted">
            The sliders move to show what was learnt, and most when you push poor pictures away.
          </p>
        )}
        <Learning />
      </section>
    </div>
  );
}

function NoQuery() {
  const id = route.value.focus ?? found.value?.hits[0]?.id;
  if (found.value && id === undefined) return <NothingFound />;
  return (
    <Placeholder icon="spiral" title="Search for something first">
      <p>The best matches then wind out from the centre, and you drag them to teach the search.</p>
      {id !== undefined && (
        <Link class="button primary" to={{ examples: [{ type: "item", id }] }}>
          {route.value.focus === null ? "Try it with a picture" : "Start from the picture in focus"}
        </Link>
      )}
    </Placeholder>
  );
}
