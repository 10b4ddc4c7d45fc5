import "./video.css";
import { useEffect, useState } from "preact/hooks";
import { may } from "../accounts/account";
import { aspectOf } from "../api/fields";
import type { Item } from "../api/types";
import { Icon } from "../ui/Icon";
import { videoAddress } from "./requests";
import { clock, spanOf, timeOf } from "./time";

const FRAMES = 12; // in the server's filmstrip
const DWELL_MS = 120; // so that crossing a tile decodes nothing

/** Over a recording's tile: its time, and under the mouse the frame of that place in it. */
export function Scrub({ item }: { item: Item }) {
  const [share, setShare] = useState<number | null>(null);
  const [strip, setStrip] = useState<"unasked" | "asked" | "here">("unasked");
  const isOver = share !== null;
  useEffect(() => {
    if (!isOver || strip !== "unasked") return;
    const timer = setTimeout(() => setStrip("asked"), DWELL_MS);
    return () => clearTimeout(timer);
  }, [isOver]);

  function onPointerMove({ pointerType, clientX, currentTarget }: PointerEvent) {
    if (pointerType === "touch" || item.kind === "audio" || item.offline || !may.value.edit) return;
    const { left, width } = (currentTarget as Element).getBoundingClientRect();
    setShare(Math.max(0, Math.min(0.999, (clientX - left) / width)));
  }

  const span = spanOf(item);
  const isShown = isOver && strip === "here";
  const frame = Math.floor((share ?? 0) * FRAMES);
  return (
    <span class="scrub" onPointerMove={onPointerMove} onPointerLeave={() => setShare(null)}>
      {strip !== "unasked" && (
        <span
          class="scrub-frames"
          hidden={!isShown}
          style={{ "--aspect": aspectOf(item), "--frames": FRAMES, "--frame": frame }}
        >
          <img
            src={videoAddress.filmstrip(item, span)}
            alt=""
            draggable={false}
            onLoad={() => setStrip("here")}
          />
        </span>
      )}
      {isShown && <span class="scrub-bar" style={{ scale: `${share} 1` }} />}
      <span class="tile-time">
        <Icon name={item.kind === "audio" ? "sound" : "play"} />
        {isShown ? clock(span.start + share * (span.end - span.start), 1) : timeOf(item)}
      </span>
    </span>
  );
}
