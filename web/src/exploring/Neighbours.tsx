import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { api } from "../api/client";
import { nameOf } from "../api/fields";
import type { Item } from "../api/types";
import { focused } from "../state/focus";
import { search } from "../state/results";
import { go, HOME, route } from "../state/route";
import { Icon } from "../ui/Icon";
import { IconButton } from "../ui/IconButton";
import { Thumb } from "../ui/Thumb";
import { Head } from "./parts";
import { Awaiting, usable, useReply } from "./reply";
import { explore, type Neighbour } from "./requests";
import { cellStyle, followArrows, type Point } from "./space";
import { judgedIn, prune, stepAt, trail, undoPruning } from "./trail";
import { Legend, meanWeights, WeightBar } from "./weights";

const SIDE = 6;
const SPIRAL = spiral();

/** The picture in focus among its neighbours, which can be ticked and pruned. */
export function Neighbours({ id }: { id: number }) {
  const step = stepAt(id);
  const body = { k: SPIRAL.length, where: search.value.where, judged: judgedIn(trail.value) };
  const reply = useReply<(Neighbour | Item)[]>([id, step?.kept ?? body], (signal) =>
    step ? api.items(step.kept, signal) : explore.neighbours(id, body, signal),
  );
  const around = usable(reply)?.filter((item) => item.id !== id);
  const centre = focused.value ?? reply.value?.find((item) => item.id === id);
  const offered = reply.isStale ? [] : (around?.filter(isNeighbour) ?? []);
  const weighed = around?.find(isNeighbour)?.weights ?? {};
  const ways = useReply(null, explore.ways).value?.filter(({ name }) => name in weighed) ?? [];

  const ticks = useSignal<number[]>([]);
  const ticked = offered.filter((item) => ticks.value.includes(item.id));
  const stage = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    ticks.value = [];
    // The button that led here is gone, and has dropped the keyboard.
    if (document.activeElement === document.body)
      stage.current?.querySelector<HTMLElement>(".thumb")?.focus({ preventScroll: true });
  }, [id, !step]);

  function keep() {
    const ids = (items: Item[]) => items.map((item) => item.id);
    prune(id, ids(ticked), ids(offered.filter((item) => !ticked.includes(item))));
  }
  function tick({ id }: Item) {
    const others = ticks.value.filter((other) => other !== id);
    ticks.value = others.length < ticks.value.length ? others : [...others, id];
  }

  return (
    <>
      <Head title={step ? "What you kept" : "Neighbours"} hint={hint(!!step, around?.length)}>
        <IconButton icon="grid" label="Starting points" onClick={() => go({ focus: null })} />
      </Head>
      {around ? (
        <div class="explore-stage">
          <section
            ref={stage}
            class="explore-grid"
            aria-label="Neighbours"
            aria-busy={reply.isStale}
            style={{ "--columns": SIDE, "--rows": SIDE }}
            onKeyDown={followArrows}
          >
            {[...(centre ? [centre] : []), ...around].map((item) => {
              const slot = SPIRAL[around.indexOf(item)];
              return (
                <div
                  key={item.id}
                  class={item === centre ? "explore-tile centre" : "explore-tile"}
                  style={cellStyle(...(slot ?? [SIDE / 2 - 1, SIDE / 2 - 1]))}
                >
                  <Thumb item={item} />
                  {item !== centre && isNeighbour(item) && (
                    <>
                      <WeightBar weights={item.weights} ways={ways} />
                      <button
                        type="button"
                        class="network-tick"
                        aria-label={`Keep ${nameOf(item)}`}
                        aria-pressed={ticked.includes(item)}
                        title="Worth keeping"
                        onClick={() => tick(item)}
                      >
                        <Icon name="check" />
                      </button>
                    </>
                  )}
                </div>
              );
            })}
          </section>
        </div>
      ) : (
        <Awaiting reply={reply} icon="network" title="Finding neighbours…" />
      )}
      <footer class="network-actions">
        {step ? (
          <button type="button" class="button" onClick={() => undoPruning(id)}>
            <Icon name="undo" />
            Bring the others back
          </button>
        ) : ticked.length ? (
          <>
            <button
              type="button"
              class="button"
              title="Search for pictures that are like the middle one in the way that the ticked are"
              onClick={() => searchLike(id, ticked)}
            >
              <Icon name="search" />
              Search this way
            </button>
            <button type="button" class="button primary" onClick={keep}>
              Keep {ticked.length}, hide the rest
            </button>
          </>
        ) : (
          <>
            <Legend ways={ways} />
            <button type="button" class="button" disabled={!offered.length} onClick={keep}>
              Hide all
            </button>
          </>
        )}
      </footer>
    </>
  );
}

const isNeighbour = (item: Item): item is Neighbour => "weights" in item;

function hint(isPruned: boolean, count: number | undefined): string {
  if (isPruned && count) return "Choose one to walk on. What you have judged will not come again.";
  if (isPruned) return "You kept none of them. Walk on from another picture.";
  if (count === 0) return "No others are left. Try fewer filters, or start a new network.";
  return "Choose a picture to walk on, or tick those that are worth keeping.";
}

function searchLike(id: number, ticked: Neighbour[]): void {
  const matching = { ...HOME.matching, using: { example: meanWeights(ticked) } };
  go({ ...HOME, filters: route.value.filters, examples: [{ type: "item", id }], matching });
}

/** The cells around the middle four: the nearest first, and clockwise from the top. */
function spiral(): Point[] {
  const middle = (SIDE - 1) / 2;
  const distance = ([x, y]: Point) => Math.hypot(x - middle, y - middle);
  const angle = ([x, y]: Point) => -Math.atan2(x - middle, y - middle);
  return Array.from({ length: SIDE ** 2 }, (_, n): Point => [n % SIDE, Math.floor(n / SIDE)])
    .filter((cell) => distance(cell) > 1)
    .sort((a, b) => distance(a) - distance(b) || angle(a) - angle(b));
}
