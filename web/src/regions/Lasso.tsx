import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { Item } from "../api/types";
import { cornersOf } from "../drawing/geometry";
import type { Box } from "../state/route";
import { Icon } from "../ui/Icon";
import { IconButton } from "../ui/IconButton";
import { ARROWS } from "../ui/keys";
import { claimTouch } from "../ui/touch";
import { between, grown, MOST_BOXES, moved, type Point, placeOf, type Size, sizeOf } from "./boxes";
import { Frame } from "./Frame";
import { borrower, marked, searchMarked, stopMarking } from "./marking";

const LEAST_DRAG = 6; // pixels of the screen; less is a click
const KEY_STEP = 0.02; // of the picture's longer side

/** Boxes around the details to search for. It is put away when the picture changes. */
export function Lasso({ item }: { item: Item }) {
  useEffect(() => stopMarking, []);
  return marked.value && <Marking item={item} boxes={marked.value} />;
}

function Marking({ item, boxes }: { item: Item; boxes: Box[] }) {
  const size = sizeOf(item);

  useLayoutEffect(() => {
    const grips = document.querySelectorAll<HTMLElement>(".lasso-grip");
    grips[boxes.length - 1]?.focus({ preventScroll: true });
  }, [boxes.length]);

  useLayoutEffect(() => {
    function onKey(event: KeyboardEvent) {
      if (event.key in ARROWS) event.stopPropagation(); // or the viewer would step on
      if (event.key !== "Escape") return;
      event.preventDefault();
      event.stopPropagation();
      document.querySelector<HTMLElement>(".lasso-button")?.focus();
      stopMarking();
    }
    document.addEventListener("keydown", onKey);
    return () => document.removeEventListener("keydown", onKey);
  }, []);

  return (
    <div class="lasso">
      <Frame
        item={item}
        class="lasso-area"
        onTouchMove={claimTouch}
        onPointerDown={(event) => drag(event, boxes, size)}
      >
        <Shade boxes={boxes} size={size} />
        {boxes.map((box, index) => (
          <Marked key={index} item={item} box={box} index={index} />
        ))}
      </Frame>
    </div>
  );
}

/** Outside the picture, so that it stays in view when that is zoomed. */
export function LassoBar({ item }: { item: Item }) {
  const [boxes, size] = [marked.value ?? [], sizeOf(item)];

  const adding = useRef<HTMLButtonElement>(null);
  const isEmpty = marked.value?.length === 0;
  useLayoutEffect(() => {
    if (isEmpty) adding.current?.focus({ preventScroll: true });
  }, [isEmpty]);

  function add() {
    const shift = boxes.length / 30;
    const at = (share: number): Point => [size[0] * (share + shift), size[1] * (share + shift)];
    marked.value = [...boxes, between(at(1 / 3), at(2 / 3), size)];
  }

  if (!marked.value) return null;
  const again = borrower.value ? "Drag the box or its corners" : "Drag again for one more detail";
  return (
    <div class="lasso-bar">
      <p role="status">{boxes.length ? again : "Drag a box around a detail"}</p>
      <button
        ref={adding}
        type="button"
        class="button"
        disabled={boxes.length >= (borrower.value ? 1 : MOST_BOXES)}
        onClick={add}
      >
        <Icon name="plus" />
        Add a box
      </button>
      <button
        type="button"
        class="button primary"
        disabled={!boxes.length}
        onClick={() => searchMarked(item)}
      >
        <Icon name={borrower.value ? "check" : "search"} />
        {borrower.value ? "Done" : "Search"}
      </button>
    </div>
  );
}

function Shade({ boxes, size }: { boxes: Box[]; size: Size }) {
  return (
    <svg viewBox={`0 0 ${size.join(" ")}`} aria-hidden="true">
      <mask id="lasso-holes">
        <rect width="100%" height="100%" fill="white" />
        <path d={boxes.map((box) => `M${cornersOf(box).join(" ")}z`).join("")} />
      </mask>
      <rect
        width="100%"
        height="100%"
        mask="url(#lasso-holes)"
        opacity={boxes.length ? 0.55 : 0.2}
      />
    </svg>
  );
}

function Marked({ item, box, index }: { item: Item; box: Box; index: number }) {
  const size = sizeOf(item);

  function onKeyDown(event: KeyboardEvent) {
    const arrow = ARROWS[event.key];
    const step = KEY_STEP * Math.max(...size);
    if (arrow) {
      const change = event.shiftKey ? grown : moved;
      put(index, change(box, [arrow[0] * step, arrow[1] * step], size));
    } else if (event.key === "Enter") searchMarked(item);
    else if (event.key === "Delete" || event.key === "Backspace") put(index);
    else return;
    event.preventDefault();
  }

  return (
    <span class="lasso-box" style={placeOf(box, size)} data-box={index}>
      <button
        type="button"
        class="lasso-grip"
        aria-label={`Box ${index + 1}`}
        title="Arrow keys move it, and with Shift they resize it. Enter finishes."
        onKeyDown={onKeyDown}
      />
      {[0, 1, 2, 3].map((corner) => (
        <span key={corner} data-corner={corner} />
      ))}
      <IconButton icon="close" label={`Remove box ${index + 1}`} onClick={() => put(index)} />
    </span>
  );
}

/** Change a box, add one at the end, or without a `box` remove one. */
function put(index: number, ...box: [Box] | []): void {
  const boxes = [...(marked.value ?? [])];
  boxes.splice(index, 1, ...box);
  marked.value = boxes;
}

/** A drag resizes a box from a corner, moves it from inside, and elsewhere draws a new one. */
function drag(down: PointerEvent, boxes: Box[], size: Size): void {
  const [area, target] = [down.currentTarget as HTMLElement, down.target as HTMLElement];
  const index = Number(target.closest<HTMLElement>("[data-box]")?.dataset.box ?? boxes.length);
  if (down.button || !down.isPrimary || target.closest(".round") || index >= MOST_BOXES) return;
  const { left, top, width } = area.getBoundingClientRect();
  const pointOf = ({ clientX, clientY }: PointerEvent): Point => [
    ((clientX - left) * size[0]) / width,
    ((clientY - top) * size[0]) / width,
  ];
  const [start, box, corner] = [pointOf(down), boxes[index], target.dataset.corner];
  const anchor = box ? corner && cornersOf(box)[(Number(corner) + 2) % 4] : start;
  const released = new AbortController();
  const options = { signal: released.signal };
  let hasMoved = false;
  const slot = borrower.value ? 0 : index; // a new box takes the place of the only one

  function follow(event: PointerEvent) {
    hasMoved ||=
      Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > LEAST_DRAG;
    if (!hasMoved || !event.isPrimary) return;
    const [x, y] = pointOf(event);
    if (anchor) put(slot, between(anchor, [x, y], size));
    else if (box) put(index, moved(box, [x - start[0], y - start[1]], size));
  }

  area.setPointerCapture(down.pointerId);
  area.addEventListener("pointermove", follow, options);
  area.addEventListener("lostpointercapture", () => released.abort(), options);
}
