import "./viewer.css";
import { useEffect, useLayoutEffect } from "preact/hooks";
import { address } from "../api/client";
import type { Item } from "../api/types";
import { trace } from "../canvas/importing";
import { LassoButton } from "../regions/LassoButton";
import { focused, loadingFocus } from "../state/focus";
import { found, loadMore } from "../state/results";
import { go, goBackTo, HOME, route } from "../state/route";
import { Icon } from "../ui/Icon";
import { IconButton } from "../ui/IconButton";
import { Link } from "../ui/Link";
import { Modal } from "../ui/Modal";
import { Failure } from "../ui/messages";
import { Details } from "./Details";
import { Picture } from "./Picture";

const LOOKAHEAD = 10; // the next page is fetched this many pictures before it is needed

/** An open panel goes on with the picture that was seen last. */
function close(): void {
  const { focus, view } = route.value;
  goBackTo({ view: null, focus: focus === null ? null : view });
}

export function Viewer({ id }: { id: number }) {
  const hits = found.value?.hits ?? [];
  const index = hits.findIndex((hit) => hit.id === id);
  const neighbour = (by: number) => (index < 0 ? undefined : hits[index + by]);
  useEffect(() => {
    if (index >= 0 && !neighbour(LOOKAHEAD)) loadMore();
  });

  const item = focused.value;

  function step(by: number) {
    const next = neighbour(by);
    if (next) go({ view: next.id }, { replace: true });
  }

  useLayoutEffect(() => {
    function stepOnArrow({ key, altKey, metaKey }: KeyboardEvent) {
      // Stepping would throw away an edit in progress.
      if (altKey || metaKey || document.querySelector(".editor")) return;
      if (key === "ArrowLeft") step(-1);
      if (key === "ArrowRight") step(1);
    }
    addEventListener("keydown", stepOnArrow);
    return () => removeEventListener("keydown", stepOnArrow);
  });

  return (
    <Modal label="Viewer" class="viewer" onClose={close}>
      <div class="stage">
        <header>
          <IconButton icon="back" label="Back to the results" onClick={close} />
          {item && <Actions item={item} />}
        </header>
        {item && <Picture key={address.picture(item)} item={item} onSwipe={step} />}
        {neighbour(-1) && (
          <IconButton
            icon="previous"
            label="Previous"
            class="step previous"
            onClick={() => step(-1)}
          />
        )}
        {neighbour(1) && (
          <IconButton icon="next" label="Next" class="step next" onClick={() => step(1)} />
        )}
      </div>
      <section class="details" aria-label="Details" tabIndex={-1}>
        {item ? <Details key={id} item={item} /> : <Failure of={loadingFocus} />}
      </section>
    </Modal>
  );
}

function Actions({ item }: { item: Item }) {
  return (
    <>
      <Link class="button" to={{ ...HOME, examples: [{ type: "item", id: item.id }] }}>
        <Icon name="search" />
        Find similar
      </Link>
      <LassoButton item={item} />
      <button type="button" class="button" onClick={() => trace({ type: "item", id: item.id })}>
        <Icon name="draw" />
        Trace
      </button>
      {!item.offline && (
        <a class="button" href={address.original(item)} download>
          <Icon name="download" />
          Original
        </a>
      )}
    </>
  );
}
