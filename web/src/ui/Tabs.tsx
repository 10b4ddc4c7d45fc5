import "./tabs.css";
import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";

interface Props<Name> {
  names: Name[];
  chosen: Name;
  onChoose: (name: Name) => void;
  /** What the chosen tab holds. */
  children: ComponentChildren;
}

export function Tabs<Name extends string>({ names, chosen, onChoose, children }: Props<Name>) {
  const id = useId();
  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const next = step && names.at((names.indexOf(chosen) + step) % names.length);
    if (!next) return;
    onChoose(next);
    document.getElementById(id + next)?.focus();
  }
  return (
    <>
      <div class="tabs" role="tablist" onKeyDown={onKeyDown}>
        {names.map((name) => (
          <button
            key={name}
            id={id + name}
            type="button"
            role="tab"
            aria-selected={name === chosen}
            tabIndex={name === chosen ? 0 : -1}
            onClick={() => onChoose(name)}
          >
            {name}
          </button>
        ))}
      </div>
      <div role="tabpanel" aria-labelledby={id + chosen}>
        {children}
      </div>
    </>
  );
}
