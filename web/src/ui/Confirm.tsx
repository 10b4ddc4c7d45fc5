import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useTask } from "../api/task";
import { Failure } from "./messages";

interface Props {
  verb: string;
  work: (signal: AbortSignal) => Promise<unknown>;
  onClose: () => void;
  /** What will be lost, and what will not. */
  children: ComponentChildren;
}

/** The question before a step that is slow or impossible to undo. */
export function Confirm({ verb, work, onClose, children }: Props) {
  const working = useTask();
  const isWorking = working.isRunning.value;
  const refusal = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    refusal.current?.focus();
    return () => opener?.focus();
  }, []);
  const confirm = () => working.run((signal) => work(signal).then(onClose));
  return (
    <div class="confirm" role="alertdialog" aria-label={verb}>
      <p>{children}</p>
      <Failure of={working} />
      <button ref={refusal} type="button" class="button" disabled={isWorking} onClick={onClose}>
        Cancel
      </button>
      <button type="button" class="button primary" disabled={isWorking} onClick={confirm}>
        {isWorking ? "Working…" : verb}
      </button>
    </div>
  );
}
