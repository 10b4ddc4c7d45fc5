import "./video.css";
import { useComputed, useSignal } from "@preact/signals";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { PlayingBoxes } from "../annotations/Boxes";
import { address } from "../api/client";
import { nameOf, numberOf } from "../api/fields";
import { useTask } from "../api/task";
import type { Hit, Item } from "../api/types";
import { CommentBoxes } from "../comments/CommentBoxes";
import { isScored } from "../state/query";
import { search } from "../state/results";
import { sentence } from "../ui/format";
import { isPlainKey } from "../ui/keys";
import { PlayerTools } from "./PlayerTools";
import { play } from "./playing";
import { videoApi } from "./requests";
import { ShotStrip } from "./ShotStrip";
import { begun, media, now, seek, spanOf } from "./time";

const SKIP_SECONDS = 5;
const LONG_WAIT = 15; // seconds; a match further into its shot is played from just before it
const RUN_UP = 1;
const USUAL_RATE = 25;

export function Player({ item }: { item: Item }) {
  const ref = useRef<HTMLVideoElement>(null);
  const [playing, listing] = [useTask(), useTask()];
  const shots = useSignal<Item[]>([]);
  const place = useComputed(() => Math.max(0, begun(shots.value, now.value))).value;

  function start() {
    playing.run(async (signal) => {
      if (ref.current) await play(ref.current, item, signal);
    });
  }
  useLayoutEffect(() => {
    const element = ref.current;
    media.value = element;
    seek(startOf(item));
    start();
    listing.run(async (signal) => {
      shots.value = await videoApi.shots(item, signal);
    });
    return () => {
      if (media.value === element) media.value = null;
      // Or it would keep one of the browser's few connections.
      element?.removeAttribute("src");
      element?.load();
    };
  }, []);
  useKeys(item);

  const error = playing.error.value;
  return (
    <div class="player">
      <div class="screen">
        {/* biome-ignore lint/a11y/useMediaCaption: the transcript stands beside it */}
        <video
          ref={ref}
          controls={!error}
          playsInline
          poster={address.preview(item)}
          aria-label={nameOf(item)}
          onTimeUpdate={({ currentTarget }) => {
            if (currentTarget.readyState) now.value = currentTarget.currentTime;
          }}
        />
        <PlayingBoxes item={item} />
        <CommentBoxes item={item} />
        {error && (
          <div class="unplayable" role="alert">
            <p>{sentence(error.message)}</p>
            <button type="button" class="button primary" onClick={start}>
              Try again
            </button>
          </div>
        )}
      </div>
      {shots.value.length > 1 && <ShotStrip hit={item} shots={shots.value} place={place} />}
      <PlayerTools hit={item} current={shots.value[place] ?? item} />
    </div>
  );
}

function startOf(item: Item | Hit): number {
  const { start } = spanOf(item);
  const saysTheWords = "excerpt" in item && item.excerpt;
  if (saysTheWords) return Math.max(start, (item.moment ?? 0) - RUN_UP);
  const moment = isScored(search.peek()) ? (item.moment ?? start) : start;
  return moment - start > LONG_WAIT ? moment - RUN_UP : start;
}

/** The keys of video editors, since the arrows go to the next hit. */
function useKeys(item: Item): void {
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      const element = media.value;
      if (!element || !isPlainKey(event)) return;
      const frame = 1 / (numberOf(item, "frame_rate") ?? USUAL_RATE);
      const step = { j: -SKIP_SECONDS, l: SKIP_SECONDS, ",": -frame, ".": frame }[event.key];
      if (event.key === "k" && element.paused) element.play().catch(() => {});
      else if (["k", ",", "."].includes(event.key)) element.pause();
      if (step) element.currentTime += step;
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
}
