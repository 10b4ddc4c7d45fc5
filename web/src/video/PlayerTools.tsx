import { useState } from "preact/hooks";
import { may } from "../accounts/account";
import { api } from "../api/client";
import { useTask } from "../api/task";
import type { Item } from "../api/types";
import { go, HOME } from "../state/route";
import { pollStatus } from "../state/status";
import { useDescriptors } from "../tuning/descriptors";
import { Icon } from "../ui/Icon";
import { Failure } from "../ui/messages";
import { ClipForm } from "./ClipForm";
import { videoApi } from "./requests";
import { media, now, spanOf } from "./time";

/** They act on the shot that is playing, which need not be the hit any more. */
export function PlayerTools({ hit, current }: { hit: Item; current: Item }) {
  const [isClipping, setClipping] = useState(false);
  const starting = useTask();
  const isSeen = hit.kind !== "audio";
  const descriptors = useDescriptors();
  // Only an archivist can switch one on.
  const isOffered = (way: string) =>
    may.value.manage || descriptors.some(({ name, enabled }) => name === way && enabled);

  function searchWithFrame() {
    media.value?.pause();
    starting.run(async (signal) => {
      const at = media.value?.readyState ? media.value.currentTime : now.value;
      const { id } = await api.upload(await videoApi.frame(hit, at, signal), signal);
      go({ ...HOME, examples: [{ type: "upload", id }] });
    });
  }

  function searchBy(descriptor: "sound" | "motion") {
    starting.run(async (signal) => {
      if (may.value.manage) {
        await api.setEnabled(descriptor, true, signal);
        await pollStatus();
      }
      const matching = { ...HOME.matching, using: { example: { [descriptor]: { weight: 1 } } } };
      go({ ...HOME, examples: [{ type: "item", id: current.id }], matching });
    });
  }

  if (isClipping) {
    const isInHit = hit.kind === "shot" && isWithin(current, hit);
    const span = spanOf(isInHit ? hit : current);
    return <ClipForm item={hit} span={span} onClose={() => setClipping(false)} />;
  }
  const firstTime = may.value.manage
    ? "The first time, this describes every recording in the background"
    : undefined;
  return (
    <div class="player-tools" aria-busy={starting.isRunning.value}>
      {isSeen && (
        <button type="button" class="button" onClick={searchWithFrame}>
          <Icon name="search" />
          Search with this frame
        </button>
      )}
      <button type="button" class="button" onClick={() => setClipping(true)}>
        <Icon name="scissors" />
        Clip
      </button>
      {isOffered("sound") && (
        <button type="button" class="button" title={firstTime} onClick={() => searchBy("sound")}>
          <Icon name="sound" />
          Similar sound
        </button>
      )}
      {isSeen && isOffered("motion") && (
        <button type="button" class="button" title={firstTime} onClick={() => searchBy("motion")}>
          <Icon name="motion" />
          Similar motion
        </button>
      )}
      <Failure of={starting} />
    </div>
  );
}

const isWithin = (shot: Item, hit: Item): boolean =>
  spanOf(shot).start >= spanOf(hit).start && spanOf(shot).end <= spanOf(hit).end;
