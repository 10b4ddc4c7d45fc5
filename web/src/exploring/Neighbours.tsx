import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { api } from "../api/client";
import { nameOf } from "../api/fields";
import type { Descriptor, Item } from "../api/types";
import { focused } from "../state/focus";
import { search } from "../state/results";
import { go, HOME, route } from "../state/route";
import { useWays } from "../tuning/descriptors";
import { Icon } from "../ui/Icon";
import { Link } from "../ui/Link";
import { Thumb } from "../ui/Thumb";
import { Head } from "./parts";
import { MOST_AROUND, spiralFor } from "./placing";
import { Awaiting, usable, useViewReply } from "./reply";
import { explore, type Neighbour } from "./requests";
import { cellStyle, followArrows, useSize } from "./space";
import { judgedIn, prune, stepAt, trail, undoPruning } from "./trail";
import { Legend, meanWeights, WeightBar } from "./weights";

/** The picture in focus among its neighbours, which can be ticked and pruned. */
export function Neighbours({ id }: { id: number }) {
  const step = stepAt(id);
  const body = { k: MOST_AROUND, where: search.value.where, judged: judgedIn(trail.value) };
  const reply = useViewReply<Item[]>([id, step?.kept ?? body], (signal) =>
    step ? api.items(step.kept, signal) : explore.neighbours(id, body, signal),
  );
  const found = usable(reply)?.filter((item) => item.id !== id);
  const centre = focused.value ?? reply.value?.find((item) => item.id === id);

  const stage = useRef<HTMLDivElement>(null);
  const room = useSize(stage);
  const isKept = !found?.some(isNeighbour);
  const { columns, rows, middle, cells } = spiralFor(found?.length ?? 0, isKept ? null : room);
  const around = found?.slice(0, cells.length) ?? [];
  const weighed = around.find(isNeighbour)?.weights ?? {};
  const ways = useWays().filter(({ name }) => name in weighed);

  const ticks = useSignal<number[]>([]);
  const offered = reply.isStale ? [] : around.filter(isNeighbour);
  const ticked = offered.filter((item) => ticks.value.includes(item.id));
  useLayoutEffect(() => {
    ticks.value = [];
    stage.current?.closest("main")?.scrollTo({ top: 0 });
  }, [id, !step]);
  useLayoutEffect(() => {
    // The button that led here may be gone, and have dropped the keyboard.
    if (document.activeElement === document.body)
      stage.current?.querySelector<HTMLElement>(".thumb")?.focus({ preventScroll: true });
  }, [reply.value]);

  function tick({ id }: Item) {
    const others = ticks.value.filter((other) => other !== id);
    ticks.value = others.length < ticks.value.length ? others : [...others, id];
  }

  return (
    <>
      <Head title={step ? "What you kept" : "Neighbours"} hint={hint(!!step, found?.length)}>
        <Link class="button" to={{ focus: null }}>
          Start elsewhere
        </Link>
      </Head>
      <div ref={stage} class="explore-stage">
        {found ? (
          <section
            class="explore-grid"
            aria-label="Neighbours"
            aria-busy={reply.isStale}
            style={{ "--columns": columns, "--rows": rows }}
            onKeyDown={followArrows}
          >
            {[...(centre ? [centre] : []), ...around].map((item) => (
              <div
                key={item.id}
                class={item === centre ? "explore-tile centre" : "explore-tile"}
                style={cellStyle(...(cells[around.indexOf(item)] ?? middle))}
              >
                <Thumb item={item} />
                {item !== centre && isNeighbour(item) && (
                  <>
                    <WeightBar weights={item.weights} ways={ways} />
                    <Tick item={item} isOn={ticked.includes(item)} onClick={() => tick(item)} />
                  </>
                )}
              </div>
            ))}
          </section>
        ) : (
          <Awaiting reply={reply} icon="network" title="Finding neighbours…" />
        )}
      </div>
      <footer class="network-actions">
        <Actions id={id} offered={offered} ticked={ticked} ways={ways} />
      </footer>
    </>
  );
}

function Tick({ item, isOn, onClick }: { item: Item; isOn: boolean; onClick: () => void }) {
  return (
    <button
      type="button"
      class="network-tick"
      aria-label={`Keep ${nameOf(item)}`}
      aria-pressed={isOn}
      title="Worth keeping"
      onClick={onClick}
    >
      <Icon name="check" />
    </button>
  );
}

interface ActionsProps {
  id: number;
  offered: Neighbour[];
  ticked: Neighbour[];
  ways: Descriptor[];
}

function Actions({ id, offered, ticked, ways }: ActionsProps) {
  const ids = (items: Item[]) => items.map((item) => item.id);
  const keep = () => prune(id, ids(ticked), ids(offered.filter((item) => !ticked.includes(item))));
  function searchThisWay() {
    const matching = { ...HOME.matching, using: { example: meanWeights(ticked) } };
    go({ ...HOME, filters: route.value.filters, examples: [{ type: "item", id }], matching });
  }

  if (stepAt(id)) {
    return (
      <button key="undo" type="button" class="button" onClick={() => undoPruning(id)}>
        <Icon name="undo" />
        Bring the others back
      </button>
    );
  }
  if (!ticked.length) {
    return (
      <>
        <Legend ways={ways} />
        <button type="button" class="button" disabled={!offered.length} onClick={keep}>
          Hide all
        </button>
      </>
    );
  }
  return (
    <>
      <button
        type="button"
        class="button"
        title="Search for pictures that are like the middle one in the way that the ticked are"
        onClick={searchThisWay}
      >
        Search this way
      </button>
      <button type="button" class="button primary" onClick={keep}>
        Keep {ticked.length}, hide the rest
      </button>
    </>
  );
}

const isNeighbour = (item: Item): item is Neighbour => "weights" in item;

function hint(isPruned: boolean, count: number | undefined): string {
  if (isPruned && count) return "Choose one to see its own neighbours.";
  if (isPruned) return "Nothing. Go on from another picture.";
  if (count === 0) return "No others are left. Try fewer filters, or start again.";
  return "Choose one to go on, or tick those worth keeping.";
}
