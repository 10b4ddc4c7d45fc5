/** Between the page and the files of this computer. */

import { ApiError } from "../api/client";

const KEPT_MS = 60_000; // for the browser to start saving the file

export function download(href: string, name: string): void {
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

export function saveFile(file: File): void {
  const href = URL.createObjectURL(file);
  download(href, file.name);
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}

export function inBase64(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(new ApiError(`choose ${file.name} again, as it has changed`));
    reader.readAsDataURL(file);
  });
}
