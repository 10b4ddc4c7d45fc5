import { route } from "../state/route";
import { isPlainKey, itemWithKeyboard } from "../ui/keys";
import { applyMarks, toggleMark } from "./marking";

/** A key acts on the picture that has the keyboard. */
export function listenForMarks(): void {
  addEventListener("keydown", (event) => {
    const id = route.value.view ?? itemWithKeyboard();
    if (!id || event.repeat || !isPlainKey(event)) return;
    const key = event.key.toLowerCase();
    if (key === "m") toggleMark(id, 1);
    if (key === "n") toggleMark(id, -1);
    if (key === "r" && route.value.view === null) applyMarks();
  });
}
