import { api } from "../api/client";
import { Task } from "../api/task";
import { type Example, go, route } from "../state/route";

export const uploading = new Task();

/** Add these files to the search as examples. */
export function searchByPictures(files: FileList | null | undefined): void {
  const pictures = [...(files ?? [])];
  if (!pictures.length) return;
  // The viewer would hide both the progress and a failure.
  if (route.value.view !== null) go({ view: null });
  uploading.run(async (signal) => {
    const uploads = await Promise.all(pictures.map((picture) => api.upload(picture, signal)));
    const added = uploads.map(({ id }): Example => ({ type: "upload", id }));
    go({ examples: [...route.value.examples, ...added] });
  });
}
