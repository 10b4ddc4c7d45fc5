/** What the buttons, the keys and the radial menu can do. */

import { type Point, rotation, scaling, type Transform } from "../drawing/geometry";
import { BLANK, isBlank, without } from "../drawing/model";
import { canRedo, canUndo, commit, drawing, redo, undo } from "../state/drawing";
import type { IconName } from "../ui/Icon";
import { pivotOf, withSelection } from "./selection";
import { scene, settle, TOOLS, type Tool, take } from "./tools";

const SCALE_STEP = 1.1;
const TURN_STEP = Math.PI / 12;

export interface Command {
  label: string;
  icon: IconName;
  /** As `shortcutOf` writes them. */
  keys: string[];
  run: () => void;
  isPossible?: () => boolean;
}

const hasSelection = () => scene.value.selected.length > 0;

const transforming = (about: (pivot: Point) => Transform) => ({
  run: () => settle(withSelection(scene.value, about(pivotOf(scene.value)))),
  isPossible: hasSelection,
});

export function taking(tool: Tool): Command {
  const { label, key } = TOOLS[tool];
  return { label, icon: tool, keys: [key.toUpperCase()], run: () => take(tool) };
}

export const COMMANDS = {
  undo: {
    label: "Undo",
    icon: "undo",
    keys: ["Control+Z"],
    run: undo,
    isPossible: () => canUndo.value,
  },
  redo: {
    label: "Redo",
    icon: "redo",
    keys: ["Control+Shift+Z", "Control+Y"],
    run: redo,
    isPossible: () => canRedo.value,
  },
  clear: {
    label: "Clear the canvas",
    icon: "bin",
    keys: [],
    run: () => commit({ ...BLANK, size: drawing.value.size }),
    isPossible: () => !isBlank(drawing.value),
  },
  selectAll: {
    label: "Select all",
    icon: "all",
    keys: ["Control+A"],
    run() {
      take("select");
      settle({ drawing: drawing.value, selected: drawing.value.marks });
    },
  },
  smaller: {
    label: "Smaller",
    icon: "minus",
    keys: ["-"],
    ...transforming((pivot) => scaling(pivot, 1 / SCALE_STEP)),
  },
  larger: {
    label: "Larger",
    icon: "plus",
    keys: ["+", "="],
    ...transforming((pivot) => scaling(pivot, SCALE_STEP)),
  },
  turnLeft: {
    label: "Turn left",
    icon: "turnLeft",
    keys: ["["],
    ...transforming((pivot) => rotation(pivot, -TURN_STEP)),
  },
  turnRight: {
    label: "Turn right",
    icon: "turnRight",
    keys: ["]"],
    ...transforming((pivot) => rotation(pivot, TURN_STEP)),
  },
  remove: {
    label: "Delete the selection",
    icon: "close",
    keys: ["Delete", "Backspace"],
    run: () => commit(without(drawing.value, scene.value.selected)),
    isPossible: hasSelection,
  },
} satisfies Record<string, Command>;

export const ON_SELECTION: Command[] = [
  COMMANDS.selectAll,
  COMMANDS.smaller,
  COMMANDS.larger,
  COMMANDS.turnLeft,
  COMMANDS.turnRight,
  COMMANDS.remove,
];

export const isPossible = (command: Command): boolean => command.isPossible?.() ?? true;

export function attempt(command: Command): void {
  if (isPossible(command)) command.run();
}

/** Clockwise from the top. */
export function radialCommands(): Command[] {
  if (hasSelection()) return [taking("pen"), ...ON_SELECTION, COMMANDS.undo];
  const tools: Tool[] = ["pen", "line", "brush", "fill", "eraser", "select"];
  return [...tools.map(taking), COMMANDS.undo, taking("ellipse")];
}

export function commandFor(event: KeyboardEvent): Command | undefined {
  const tools = Object.keys(TOOLS) as Tool[];
  const all: Command[] = [...Object.values(COMMANDS), ...tools.map(taking)];
  return all.find(({ keys }) => keys.includes(shortcutOf(event)));
}

function shortcutOf({ key, ctrlKey, metaKey, shiftKey, altKey }: KeyboardEvent): string {
  const name = key.length === 1 ? key.toUpperCase() : key;
  if (/^[A-Z]$/.test(name) && altKey) return `Alt+${name}`;
  // Control with Alt is AltGr, which some keyboards need for a bracket.
  return (ctrlKey && !altKey) || metaKey ? `Control+${shiftKey ? "Shift+" : ""}${name}` : name;
}
