import { useId } from "preact/hooks";
import { address } from "../api/client";
import { aspectOf } from "../api/fields";
import type { Hit, Item } from "../api/types";
import { fisheye } from "../browsing/fisheye";
import { listed } from "../ui/format";
import { clock, seek, spanOf } from "./time";

const REACH = 20;
const LEAP = 10;

/** The video's shots around the one that is playing, with those that matched underlined. */
export function ShotStrip(props: { hit: Item | Hit; shots: Item[]; place: number }) {
  const { hit, shots, place } = props;
  const id = useId();
  const first = Math.max(0, place - REACH);
  const near = shots.slice(first, place + REACH + 1);
  const frames = fisheye(near.map(aspectOf), place - first);
  const isMatch = (shot: Item) =>
    shot.id === hit.id || shot.end === hit.end || ("more" in hit && hit.more?.includes(shot.id));

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowLeft: -1, ArrowRight: 1, PageUp: -LEAP, PageDown: LEAP }[event.key];
    if (!step || event.altKey || event.metaKey) return;
    event.preventDefault();
    seek(shots[Math.max(0, Math.min(shots.length - 1, place + step))]?.start ?? 0);
  }

  return (
    <div
      class="shot-strip"
      role="listbox"
      tabIndex={0}
      aria-label="Shots"
      aria-orientation="horizontal"
      aria-activedescendant={`${id}-${place}`}
      onKeyDown={onKeyDown}
    >
      {near.map((shot, index) => {
        const { start } = spanOf(shot);
        const { left, width, height } = frames[index] ?? {};
        return (
          // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list has the focus and the keys
          <div
            key={shot.id}
            id={`${id}-${first + index}`}
            class={isMatch(shot) ? "matched" : undefined}
            role="option"
            title={listed(`Shot ${first + index + 1}`, clock(start), isMatch(shot) && "a match")}
            aria-selected={first + index === place}
            style={{ "--left": left, "--width": width, "--height": height }}
            onClick={() => seek(start)}
          >
            <img src={address.preview(shot)} alt="" decoding="async" draggable={false} />
          </div>
        );
      })}
    </div>
  );
}
