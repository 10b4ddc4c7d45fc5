import { useRef, useState } from "preact/hooks";
import { may } from "../accounts/account";
import { FindingBoxes } from "../annotations/Boxes";
import { address } from "../api/client";
import { aspectOf, nameOf, numberOf, textOf } from "../api/fields";
import type { Item } from "../api/types";
import { CommentBoxes } from "../comments/CommentBoxes";
import { Lasso, LassoBar } from "../regions/Lasso";
import { Outline } from "../regions/Outline";
import { IconButton } from "../ui/IconButton";
import { Overlay } from "./Reasons";
import { useZoom, ZOOM_STEP } from "./zoom";

const SIZES = [2048, 4096, 8192];

/** The preview shows at once, and sharper pictures cover it as they are needed and arrive. */
export function Picture({ item, onSwipe }: { item: Item; onSwipe: (by: number) => void }) {
  const [aspect, width] = [aspectOf(item), numberOf(item, "width") ?? 0];
  const { ref, handlers, move, scale, x, y } = useZoom(aspect, width, onSwipe);

  const { clientWidth = 0, clientHeight = 0 } = ref.current ?? {};
  const shownWidth = scale * devicePixelRatio * Math.min(clientWidth, clientHeight * aspect);
  const mostNeeded = useRef(0);
  mostNeeded.current = Math.max(mostNeeded.current, Math.min(shownWidth, width));
  const longerSide = mostNeeded.current / Math.min(aspect, 1);
  const sizes =
    item.offline || !may.value.edit
      ? []
      : SIZES.filter((_, n) => longerSide > (SIZES[n - 1] ?? -1));

  return (
    <>
      <div ref={ref} class={scale > 1 ? "window zoomed" : "window"} {...handlers}>
        {/* Its real size changes, so that outlines stay aligned and keep their thickness. */}
        <div class="picture" style={{ "--aspect": aspect, "--scale": scale, "--x": x, "--y": y }}>
          <img
            src={address.preview(item)}
            alt={textOf(item, "caption") || nameOf(item)}
            draggable={false}
          />
          {sizes.map((size) => (
            <Sharper key={size} src={address.picture(item, size)} />
          ))}
          <Overlay />
          <Outline item={item} />
          <FindingBoxes item={item} />
          <CommentBoxes item={item} />
          <Lasso item={item} />
        </div>
      </div>
      <LassoBar item={item} />
      <div class="zoom-buttons">
        <IconButton icon="minus" label="Zoom out" onClick={() => move(1 / ZOOM_STEP)} />
        <IconButton icon="plus" label="Zoom in" onClick={() => move(ZOOM_STEP)} />
      </div>
    </>
  );
}

function Sharper({ src }: { src: string }) {
  const [isLoaded, setLoaded] = useState(false);
  return (
    <img src={src} alt="" hidden={!isLoaded} draggable={false} onLoad={() => setLoaded(true)} />
  );
}
