import { useRef, useState } from "preact/hooks";
import { address } from "../api/client";
import { aspectOf, nameOf, textOf } from "../api/fields";
import type { Item } from "../api/types";
import { Lasso } from "../regions/Lasso";
import { Outline } from "../regions/Outline";
import { overlay } from "./Reasons";

const SWIPE_PIXELS = 50;

/** The preview shows at once, and the full picture covers it when it has arrived. */
export function Picture({ item, onSwipe }: { item: Item; onSwipe: (by: number) => void }) {
  const [isSharp, setSharp] = useState(false);
  const touchedAt = useRef(0);
  return (
    <div
      class="picture"
      onPointerDown={(event) => {
        touchedAt.current = event.clientX;
      }}
      onPointerUp={({ clientX, pointerType }) => {
        const distance = touchedAt.current - clientX;
        if (pointerType !== "mouse" && Math.abs(distance) > SWIPE_PIXELS)
          onSwipe(Math.sign(distance));
      }}
    >
      <img
        src={address.preview(item)}
        alt={textOf(item, "caption") || nameOf(item)}
        draggable={false}
      />
      {!item.offline && (
        <img
          src={address.picture(item)}
          alt=""
          hidden={!isSharp}
          draggable={false}
          onLoad={() => setSharp(true)}
        />
      )}
      {overlay.value && (
        <svg class="overlay" viewBox={`0 0 ${1000 * aspectOf(item)} 1000`} aria-hidden="true">
          <image
            href={`data:image/png;base64,${overlay.value}`}
            width="100%"
            height="100%"
            preserveAspectRatio="none"
          />
        </svg>
      )}
      <Outline item={item} />
      <Lasso item={item} />
    </div>
  );
}
