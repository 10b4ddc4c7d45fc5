import "./viewer.css";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { may } from "../accounts/account";
import { address } from "../api/client";
import { isUnit } from "../api/fields";
import type { Item } from "../api/types";
import { trace } from "../canvas/importing";
import { SelectToggle } from "../collecting/SelectToggle";
import { UnitContent } from "../describing/UnitContent";
import { MarkButtons } from "../feedback/MarkButtons";
import { LassoButton } from "../regions/LassoButton";
import { marked } from "../regions/marking";
import { focused, loadingFocus } from "../state/focus";
import { found, loadMore } from "../state/results";
import { go, goBackTo, route } from "../state/route";
import { Icon } from "../ui/Icon";
import { IconButton } from "../ui/IconButton";
import { isPlainKey } from "../ui/keys";
import { Modal } from "../ui/Modal";
import { Failure } from "../ui/messages";
import { Player } from "../video/Player";
import { isRecorded } from "../video/time";
import { Details } from "./Details";
import { FindSimilar } from "./FindSimilar";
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
  const media = isUnit(item) ? null : item;

  const stage = useRef<HTMLDivElement>(null);
  function toggleFullScreen() {
    if (document.fullscreenElement) document.exitFullscreen();
    else if (document.fullscreenEnabled) stage.current?.requestFullscreen();
  }

  function step(by: number) {
    const next = neighbour(by);
    if (next) go({ view: next.id }, { replace: true });
  }

  useLayoutEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      // Stepping would throw away an edit in progress.
      if (!isPlainKey(event) || document.querySelector(".editor")) return;
      if (event.key.startsWith("Arrow") && document.activeElement?.matches("video")) return;
      if (event.key === "ArrowLeft") step(-1);
      if (event.key === "ArrowRight") step(1);
      if (event.key === "f") toggleFullScreen();
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  });

  return (
    <Modal label="Viewer" class="viewer" onClose={close}>
      <div ref={stage} class="stage">
        <header>
          <IconButton icon="back" label="Back to the results" onClick={close} />
          {media && <Actions item={media} />}
        </header>
        {item && !media && <UnitContent key={id} unit={item} k={60} />}
        {item &&
          media &&
          // A detail is marked on the shot's keyframe.
          (isRecorded(item) && may.value.edit && !marked.value ? (
            <Player key={address.picture(item)} item={item} />
          ) : (
            <Picture key={address.picture(item)} item={item} onSwipe={step} />
          ))}
        {media && <MarkButtons id={id} />}
        {document.fullscreenEnabled && (
          <IconButton
            icon="expand"
            label="Full screen"
            class="full-screen"
            onClick={toggleFullScreen}
          />
        )}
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
      <SelectToggle item={item} isOnTile={false} />
      {item.kind !== "audio" && (
        <>
          <FindSimilar id={item.id} />
          <LassoButton item={item} />
          <button type="button" class="button" onClick={() => trace({ type: "item", id: item.id })}>
            <Icon name="draw" />
            Trace
          </button>
        </>
      )}
      {!item.offline && may.value.edit && (
        <a class="button" href={address.original(item)} download>
          <Icon name="download" />
          Original
        </a>
      )}
    </>
  );
}
