import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { Placeholder } from "../ui/messages";
import { searchByPictures } from "./uploads";

/** Takes a picture that is dropped or pasted anywhere in the window but on the canvas. */
export function DropZone() {
  // Entering a child comes before leaving its parent, so only a count tells when the drag is gone.
  const depth = useSignal(0);

  useEffect(() => {
    const listening = new AbortController();
    function onFiles(
      type: `drag${"enter" | "leave" | "over"}` | "drop" | "paste",
      handle: (files: FileList | null) => void,
    ) {
      const listener = (event: DragEvent | ClipboardEvent) => {
        const data = "dataTransfer" in event ? event.dataTransfer : event.clipboardData;
        if (!data?.types.includes("Files")) return;
        const isTaken = event.defaultPrevented;
        event.preventDefault();
        handle(isTaken ? null : data.files);
      };
      addEventListener(type, listener, { signal: listening.signal });
    }
    onFiles("dragenter", () => depth.value++);
    onFiles("dragleave", () => depth.value--);
    onFiles("dragover", () => {}); // preventing its default is what permits a drop
    onFiles("paste", searchByPictures);
    onFiles("drop", (files) => {
      depth.value = 0;
      searchByPictures(files);
    });
    return () => listening.abort();
  }, []);

  if (depth.value <= 0) return null;
  return (
    <div class="drop-zone">
      <Placeholder icon="picture" title="Drop to find similar pictures">
        <p>The picture stays on this computer, and is not added to the library.</p>
      </Placeholder>
    </div>
  );
}
