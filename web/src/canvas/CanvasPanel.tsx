import "./canvas.css";
import "./surface.css";
import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { isBlank, sizeFor, stretched } from "../drawing/model";
import { DRAGGED_ITEM } from "../grid/Thumbnail";
import { closeCanvas, commit, drawing, drawnParts } from "../state/drawing";
import { IconButton } from "../ui/IconButton";
import { Failure, Note } from "../ui/messages";
import { CommandButton } from "./CommandButton";
import { attempt, COMMANDS, commandFor } from "./commands";
import { importFile, importing, save, trace } from "./importing";
import { PictureBar } from "./PictureBar";
import { Surface } from "./Surface";
import { Tolerances } from "./Tolerances";
import { Toolbar } from "./Toolbar";

const SHAPES = {
  "Wide 16:9": 16 / 9,
  "Photo 3:2": 3 / 2,
  "Photo 4:3": 4 / 3,
  Square: 1,
  "Tall 3:4": 3 / 4,
  "Tall 2:3": 2 / 3,
  "Tall 9:16": 9 / 16,
};

export function CanvasPanel() {
  const panel = useRef<HTMLElement>(null);
  const chooser = useRef<HTMLInputElement>(null);
  const isDropTarget = useSignal(false);

  useLayoutEffect(() => {
    function runShortcut(event: KeyboardEvent) {
      const command = commandFor(event);
      const isTyping = document.querySelector(
        "dialog[open], select:focus, input:focus:is([type=search], [type=text], [type=number])",
      );
      // A plain letter acts only from inside the panel, but Undo also from among the results.
      const isForUs = panel.current?.matches(":focus-within") || event.ctrlKey || event.metaKey;
      if (!command || isTyping || !isForUs) return;
      event.preventDefault();
      attempt(command);
    }
    addEventListener("keydown", runShortcut);
    return () => removeEventListener("keydown", runShortcut);
  }, []);

  function onDragOver(event: DragEvent) {
    const types = event.dataTransfer?.types ?? [];
    isDropTarget.value = types.includes("Files") || types.includes(DRAGGED_ITEM);
    if (isDropTarget.value) event.preventDefault();
  }

  function receive(event: Event, data: DataTransfer | null) {
    const [item, file] = [Number(data?.getData(DRAGGED_ITEM)), data?.files[0]];
    isDropTarget.value = false;
    if (!item && !file) return;
    event.preventDefault(); // which also tells the drop zone that it is taken
    if (item) trace({ type: "item", id: item });
    else importFile(file);
  }

  return (
    <section
      ref={panel}
      class={`canvas-panel ${isDropTarget.value ? "drop-target" : ""}`}
      aria-label="Drawing"
      aria-busy={importing.isRunning.value}
      onDragOver={onDragOver}
      onDragLeave={() => {
        isDropTarget.value = false;
      }}
      onDrop={(event) => receive(event, event.dataTransfer)}
      onPaste={(event) => receive(event, event.clipboardData)}
    >
      <header>
        <CommandButton command={COMMANDS.undo} />
        <CommandButton command={COMMANDS.redo} />
        <CommandButton command={COMMANDS.clear} />
        <Shape />
        <IconButton
          icon="open"
          label="Open a drawing or a photo"
          onClick={() => chooser.current?.click()}
        />
        <IconButton icon="download" label="Save the drawing" onClick={save} />
        <IconButton icon="close" label="Close the canvas" onClick={closeCanvas} />
      </header>
      <input
        ref={chooser}
        type="file"
        hidden
        onChange={({ currentTarget }) => {
          importFile(currentTarget.files?.[0]);
          currentTarget.value = "";
        }}
      />
      <Surface />
      <Failure of={importing} />
      {!isBlank(drawing.value) && !drawnParts.value.length && (
        <Note>There is nothing to search for yet. Draw on the canvas, outside unknown areas.</Note>
      )}
      <PictureBar />
      <Toolbar />
      <Tolerances />
    </section>
  );
}

function Shape() {
  const { size, paper } = drawing.value;
  const current = Object.values(SHAPES).find((aspect) => `${sizeFor(aspect)}` === `${size}`) ?? 0;
  return (
    <select
      aria-label="Shape of the canvas"
      value={current}
      disabled={Boolean(paper)}
      onChange={({ currentTarget }) =>
        commit(stretched(drawing.value, sizeFor(Number(currentTarget.value))))
      }
    >
      {!current && <option value={0}>As the picture</option>}
      {Object.entries(SHAPES).map(([name, aspect]) => (
        <option key={name} value={aspect}>
          {name}
        </option>
      ))}
    </select>
  );
}
