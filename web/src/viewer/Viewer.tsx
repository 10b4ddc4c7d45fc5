import "./viewer.css";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { address, api } from "../api/client";
import { useTask } from "../api/task";
import type { Item } from "../api/types";
import { trace } from "../canvas/importing";
import { LassoButton } from "../regions/LassoButton";
import { found, loadMore, updateHit } from "../state/results";
import { go, goBackTo, HOME } from "../state/route";
import { Icon } from "../ui/Icon";
import { IconButton } from "../ui/IconButton";
import { Link } from "../ui/Link";
import { Modal } from "../ui/Modal";
import { Failure } from "../ui/messages";
import { Details } from "./Details";
import { Picture } from "./Picture";

const LOOKAHEAD = 10; // the next page is fetched this many pictures before it is needed

const close = () => goBackTo({ view: null });

export function Viewer({ id }: { id: number }) {
  const hits = found.value?.hits ?? [];
  const index = hits.findIndex((hit) => hit.id === id);
  const neighbour = (by: number) => (index < 0 ? undefined : hits[index + by]);
  useEffect(() => {
    if (index >= 0 && !neighbour(LOOKAHEAD)) loadMore();
  });

  // A link can name an item that is not among the hits, and an edit can take one out of them.
  const [loaded, setLoaded] = useState<Item>();
  const loading = useTask();
  const item = hits[index] ?? (loaded?.id === id ? loaded : undefined);
  useEffect(() => {
    loading.run(async (signal) => setLoaded(hits[index] ?? (await api.item(id, signal))));
  }, [id, index < 0]);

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

  function showEdited(edited: Item) {
    setLoaded(edited);
    updateHit(edited);
  }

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
        {item ? <Details key={id} item={item} onEdited={showEdited} /> : <Failure of={loading} />}
      </section>
    </Modal>
  );
}

function Actions({ item }: { item: Item }) {
  return (
    <>
      <Link class="button" to={{ ...HOME, examples: [{ type: "item", id: item.id }] }}>
        <Icon name="search" />
        More like this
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
