/** The part of the overview that is scrolled into sight, kept in step with the address. */

import { useSignal } from "@preact/signals";
import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { route, step } from "../state/route";
import { useSize } from "./space";
import { look, turned, vantage } from "./vantage";

const REST_MS = 150;

/** As shares of the map, along the screen's axes. */
export interface Sight {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** The scroller goes to the address's middle whenever the map has another number of `columns`. */
export function useSight(ref: RefObject<HTMLElement | null>, columns: number, isBusy: boolean) {
  const sight = useSignal<Sight>({ left: 0, top: 0, width: 1, height: 1 });
  const resting = useRef(0);

  useLayoutEffect(() => {
    const scroller = ref.current;
    if (!scroller) return;
    const [x, y] = turned(vantage.value.middle);
    const { scrollWidth, scrollHeight, clientWidth, clientHeight } = scroller;
    scroller.scrollTo(x * scrollWidth - clientWidth / 2, y * scrollHeight - clientHeight / 2);
    sight.value = sightOf(scroller);
    return () => clearTimeout(resting.current);
  }, [columns, step.value, useSize(ref)]);

  function onScroll({ currentTarget }: { currentTarget: HTMLElement }) {
    sight.value = sightOf(currentTarget);
    const { left, top, width, height } = sight.value;
    const middle = turned([left + width / 2, top + height / 2]);
    clearTimeout(resting.current);
    resting.current = setTimeout(() => {
      if (route.value.show === "overview" && !isBusy) look({ middle }, { replace: true });
    }, REST_MS);
  }
  return { sight: sight.value, onScroll };
}

function sightOf(scroller: HTMLElement): Sight {
  const { scrollLeft, scrollTop, clientWidth, clientHeight, scrollWidth, scrollHeight } = scroller;
  return {
    left: scrollLeft / scrollWidth,
    top: scrollTop / scrollHeight,
    width: clientWidth / scrollWidth,
    height: clientHeight / scrollHeight,
  };
}
