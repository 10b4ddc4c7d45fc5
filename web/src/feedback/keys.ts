import { route } from "../state/route";
import { isPlainKey } from "../ui/keys";
import { applyMarks, toggleMark } from "./marking";

/** A key acts on the picture that has the keyboard, which any view tells with `data-item`. */
export function listenForMarks(): void {
  addEventListener("keydown", (event) => {
    const holder = document.activeElement?.closest<HTMLElement>("[data-item]");
    const id = route.value.view ?? Number(holder?.dataset.item);
    if (!id || event.repeat || !isPlainKey(event)) return;
    const key = event.key.toLowerCase();
    if (key === "m") toggleMark(id, 1);
    if (key === "n") toggleMark(id, -1);
    if (key === "r" && route.value.view === null) applyMarks();
  });
}
