import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { bearing, distance, inside, type Point } from "../drawing/geometry";
import { Icon } from "../ui/Icon";
import { attempt, isPossible, radialCommands } from "./commands";

const RADIUS = 112;
const RING = 76; // where the icons are
const HUB = 36; // inside it, nothing is chosen

/** Slide towards a command and let go; or let go first, then press one. `at` is in the window. */
export function RadialMenu({ at, onClose }: { at: Point; onClose: () => void }) {
  const commands = radialCommands();
  const slice = (2 * Math.PI) / commands.length;
  const centre = inside(at, [innerWidth, innerHeight], RADIUS);
  const aimed = useSignal<number | null>(null);
  const menu = useRef<HTMLDivElement>(null);

  function choose(index: number | null) {
    const command = index === null ? undefined : commands[index];
    if (command) attempt(command);
    onClose();
  }

  useLayoutEffect(() => {
    menu.current?.focus();
    const listening = new AbortController();
    const options = { signal: listening.signal };
    // Near the window's edge the menu is not centred on the pointer, which must move to choose.
    let hasMoved = false;
    function aim({ clientX, clientY }: PointerEvent) {
      const point: Point = [clientX, clientY];
      hasMoved ||= distance(at, point) > HUB / 2;
      const index = Math.round((bearing(centre, point) + 2.5 * Math.PI) / slice) % commands.length;
      aimed.value = hasMoved && distance(centre, point) > HUB ? index : null;
    }
    function press(event: PointerEvent) {
      hasMoved = true;
      if (!menu.current?.contains(event.target as Node)) onClose();
    }
    function release(event: PointerEvent) {
      aim(event);
      if (hasMoved) choose(aimed.value);
    }
    addEventListener("pointermove", aim, options);
    addEventListener("pointerdown", press, options);
    addEventListener("pointerup", release, options);
    return () => listening.abort();
  }, []);

  function onKeyDown(event: KeyboardEvent) {
    event.preventDefault();
    event.stopPropagation();
    const by = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    const from = aimed.value ?? (by === 1 ? -1 : 0);
    if (by) aimed.value = (from + by + commands.length) % commands.length;
    else if (event.key === "Enter" || event.key === " ") choose(aimed.value);
    else if (event.key === "Escape" || event.key === "Tab") onClose();
  }

  return (
    <div
      ref={menu}
      class="radial"
      role="menu"
      aria-label="Tools"
      aria-activedescendant={aimed.value === null ? undefined : `radial-${aimed.value}`}
      tabIndex={-1}
      style={{ left: `${centre[0]}px`, top: `${centre[1]}px`, width: `${2 * RADIUS}px` }}
      onKeyDown={onKeyDown}
      onTouchEnd={(event) => event.preventDefault()} // or a click would land on what was under it
      onContextMenu={(event) => event.preventDefault()}
    >
      {commands.map((command, index) => (
        <div
          key={command.label}
          id={`radial-${index}`}
          class={index === aimed.value ? "aimed" : undefined}
          role="menuitem"
          tabIndex={-1}
          aria-label={command.label}
          aria-disabled={!isPossible(command)}
          style={{
            translate: `${RING * Math.sin(index * slice)}px ${-RING * Math.cos(index * slice)}px`,
          }}
        >
          <Icon name={command.icon} />
        </div>
      ))}
      <span aria-hidden="true">{aimed.value !== null && commands[aimed.value]?.label}</span>
    </div>
  );
}
