import { type Signal, signal } from "@preact/signals";

/** A preference that this browser keeps, or only this visit where it has no storage. */
export function remembered<Value>(name: string, usual: Value): Signal<Value> {
  const key = `findsight preference ${name}`;
  const preference = signal(usual);
  function recall() {
    try {
      preference.value = JSON.parse(localStorage.getItem(key) ?? "null") ?? usual;
    } catch {}
  }
  recall();
  addEventListener("storage", (fromAnotherTab) => fromAnotherTab.key === key && recall());
  preference.subscribe((value) => {
    try {
      if (value === usual) localStorage.removeItem(key);
      else localStorage.setItem(key, JSON.stringify(value));
    } catch {}
  });
  return preference;
}
