/** Zooming and panning a picture within a window, by wheel, fingers, mouse and keys. */

import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { clamp, type Point } from "../drawing/geometry";
import { isPlainKey } from "../ui/keys";
import { claimTouch } from "../ui/touch";

export const ZOOM_STEP = 1.6;
const DOUBLE_CLICK_SCALE = 3;
const LEAST_LIMIT = 4; // even a small picture can be enlarged this much
const WHEEL_RATE = 0.002;
const PAN_PIXELS = 80;
const SWIPE_PIXELS = 50;

const PAN_KEYS: Record<string, Point> = {
  ArrowLeft: [PAN_PIXELS, 0],
  ArrowRight: [-PAN_PIXELS, 0],
  ArrowUp: [0, PAN_PIXELS],
  ArrowDown: [0, -PAN_PIXELS],
};
const ZOOM_KEYS: Record<string, number> = {
  "+": ZOOM_STEP,
  "=": ZOOM_STEP,
  "-": 1 / ZOOM_STEP,
  0: 0,
};

/** At scale 1 the picture fits. x and y are the shares of it that lie at the window's middle. */
const FITTED = { scale: 1, x: 0.5, y: 0.5 };

/** `pixels` is the original's width. It can be enlarged until each of them takes two. */
export function useZoom(aspect: number, pixels: number, onSwipe: (by: number) => void) {
  const ref = useRef<HTMLDivElement>(null);
  const zoom = useSignal(FITTED);
  const pointers = useRef(new Map<number, Point>()).current;
  const swipeStart = useRef<Point | null>(null);

  /** Scale by `factor`, and carry what is at `from` to `to`. Both count from the middle. */
  function move(factor: number, from: Point = [0, 0], to = from) {
    if (!ref.current) return;
    const { clientWidth, clientHeight } = ref.current;
    const fitted = Math.min(clientWidth, clientHeight * aspect);
    const old = zoom.value;
    const scale = clamp(old.scale * factor, 1, Math.max(LEAST_LIMIT, (2 * pixels) / fitted));
    const along = (axis: 0 | 1, share: number, length: number, room: number) => {
      const margin = Math.min(room / (2 * length * scale), 0.5);
      const moved = share + from[axis] / (length * old.scale) - to[axis] / (length * scale);
      return clamp(moved, margin, 1 - margin);
    };
    const x = along(0, old.x, fitted, clientWidth);
    zoom.value = { scale, x, y: along(1, old.y, fitted / aspect, clientHeight) };
  }

  function pointOf({ clientX, clientY }: MouseEvent): Point {
    const { x = 0, y = 0, width = 0, height = 0 } = ref.current?.getBoundingClientRect() ?? {};
    return [clientX - x - width / 2, clientY - y - height / 2];
  }

  /** The middle of the fingers, and how far they are apart. */
  function grip(): [Point, number] {
    const [a = [0, 0], b = a] = [...pointers.values()];
    return [[(a[0] + b[0]) / 2, (a[1] + b[1]) / 2], Math.hypot(a[0] - b[0], a[1] - b[1]) || 1];
  }

  useLayoutEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      const factor = ZOOM_KEYS[event.key];
      const pan = zoom.value.scale > 1 ? PAN_KEYS[event.key] : undefined;
      if ((factor === undefined && !pan) || !isPlainKey(event)) return;
      event.preventDefault(); // which also keeps an arrow from stepping to the next picture
      move(factor ?? 1, [0, 0], pan);
    }
    // On the document, to come after what lies over the picture and before the viewer.
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  }, [aspect, pixels]);

  // What lies over the picture, such as the lasso, keeps the presses that it gets.
  const isOnPicture = ({ target }: Event) => target === ref.current || target instanceof Image;

  function release(event: PointerEvent) {
    const start = swipeStart.current;
    pointers.delete(event.pointerId);
    swipeStart.current = null;
    if (start === null || event.type !== "pointerup") return;
    const leftwards = start[0] - pointOf(event)[0];
    if (Math.abs(leftwards) > SWIPE_PIXELS) onSwipe(Math.sign(leftwards));
  }

  const handlers = {
    onWheel(event: WheelEvent) {
      event.preventDefault();
      // A pinch on a trackpad comes as small turns of the wheel with Ctrl.
      const rate = event.ctrlKey ? 4 * WHEEL_RATE : WHEEL_RATE;
      move(clamp(Math.exp(-event.deltaY * rate), 1 / ZOOM_STEP, ZOOM_STEP), pointOf(event));
    },
    onDblClick(event: MouseEvent) {
      if (isOnPicture(event)) move(zoom.value.scale > 1 ? 0 : DOUBLE_CLICK_SCALE, pointOf(event));
    },
    onPointerDown(event: PointerEvent) {
      if (event.button || !isOnPicture(event)) return;
      ref.current?.setPointerCapture(event.pointerId);
      pointers.set(event.pointerId, pointOf(event));
      const maySwipe = pointers.size === 1 && zoom.value.scale === 1;
      swipeStart.current = maySwipe && event.pointerType !== "mouse" ? pointOf(event) : null;
    },
    onPointerMove(event: PointerEvent) {
      if (!pointers.has(event.pointerId)) return;
      const [from, spread] = grip();
      pointers.set(event.pointerId, pointOf(event));
      const [to, newSpread] = grip();
      move(newSpread / spread, from, to);
    },
    onTouchMove(event: TouchEvent) {
      const [start, [[x, y]]] = [swipeStart.current, grip()];
      // Up or down on a picture that fits, the finger scrolls to the details.
      const scrolls = start && Math.abs(y - start[1]) > Math.abs(x - start[0]);
      if (pointers.size && !scrolls) claimTouch(event);
    },
    onPointerUp: release,
    onPointerCancel: release,
  };
  return { ref, handlers, move, ...zoom.value };
}
