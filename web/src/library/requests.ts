/** Changes to the library's settings. Each ends with a fresh status. */

import { send } from "../api/client";
import type { Schemas } from "../api/types";
import { pollStatus } from "../state/status";

async function change(path: string, body: object | undefined, signal: AbortSignal) {
  await send("POST", path, body, signal);
  await pollStatus();
}

export const include = (path: string, rules: Partial<Schemas["AddBody"]>, signal: AbortSignal) =>
  change("/add", { paths: [path], ...rules, wait: false }, signal);

export const remove = (path: string, signal: AbortSignal) =>
  change("/remove", { paths: [path] }, signal);

export const prune = (signal: AbortSignal) => change("/prune", undefined, signal);
