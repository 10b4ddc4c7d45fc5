import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { api } from "../api/client";
import { Task } from "../api/task";
import type { Descriptor } from "../api/types";
import { adjust, route } from "../state/route";
import { pollStatus } from "../state/status";

const descriptors = signal<Descriptor[]>([]);

export const askingForDescriptors = new Task();

/** Asked for anew whenever they come into view, since the settings can change them too. */
export function useDescriptors(): Descriptor[] {
  useEffect(() => {
    if (askingForDescriptors.isRunning.value) return;
    askingForDescriptors.run(async (signal) => {
      descriptors.value = await api.descriptors(signal);
    });
  }, []);
  return descriptors.value;
}

/** The descriptors by which one picture can be like another. */
export const useWays = (): Descriptor[] =>
  useDescriptors().filter(({ enabled, answers }) => enabled && "example" in answers);

export function setEnabled(name: string, isOn: boolean): void {
  // A search must not name a descriptor that is off.
  const { using } = route.value.matching;
  const others = Object.entries(using).map(([kind, { [name]: _, ...rest }]) => [kind, rest]);
  if (!isOn) adjust({ using: Object.fromEntries(others) });
  askingForDescriptors.run(async (signal) => {
    descriptors.value = await api.setEnabled(name, isOn, signal);
    pollStatus();
  });
}
