import "./tour.css";
import { useState } from "preact/hooks";
import { remembered } from "../state/remembered";
import { route } from "../state/route";
import { status } from "../state/status";
import { Icon } from "../ui/Icon";
import { IconButton } from "../ui/IconButton";

/** tour.css rings the controls that each step is about. */
const STEPS = [
  {
    topic: "search",
    icon: "search",
    title: "Say what you remember",
    text: "Type “a dog on a beach” above, or drop in a picture to find ones like it.",
  },
  {
    topic: "marks",
    icon: "thumbUp",
    title: "Show what you mean",
    text: "Give a few results a thumb up or down. Then update the results, and the search learns.",
  },
  {
    topic: "draw",
    icon: "draw",
    title: "No words for it?",
    text: "Sketch its lines or paint its colours. A rough drawing will do.",
  },
  {
    topic: "browse",
    icon: "folder",
    title: "Or just look around",
    text: "Narrow by folder, date or tag, and try the views above the pictures. Back retraces your steps.",
  },
] as const;

const isSeen = remembered("tour seen", false);

/** For the help popover, which it closes. */
export function TourButton({ closes }: { closes: string }) {
  const reopen = () => {
    isSeen.value = false;
  };
  return (
    <button type="button" class="link tour-opener" popovertarget={closes} onClick={reopen}>
      Take the tour
    </button>
  );
}

/** It has a row of its own and takes no focus, so each step can be tried while it is read. */
export function Tour() {
  const [index, setIndex] = useState(0);
  const step = STEPS[index];
  if (!step || isSeen.value || !status.value?.items) return null;
  const isLast = index === STEPS.length - 1;
  function end() {
    isSeen.value = true;
    setIndex(0);
  }
  return (
    <aside class="tour" aria-label="Tour" data-topic={route.value.canvas ? "" : step.topic}>
      <Icon name={step.icon} />
      <p aria-live="polite">
        <b>{step.title}</b> {step.text}
      </p>
      <div class="tour-steps">
        <small>
          {index + 1} of {STEPS.length}
        </small>
        <button
          type="button"
          class="button primary"
          onClick={() => (isLast ? end() : setIndex(index + 1))}
        >
          {isLast ? "Got it" : "Go on"}
        </button>
      </div>
      <IconButton icon="close" label="End the tour" onClick={end} />
    </aside>
  );
}
