/** Bringing saved drawings, pictures of drawings and photos onto the canvas, and saving it. */

import { ApiError, address, api } from "../api/client";
import { Task } from "../api/task";
import { parsed, serialised } from "../drawing/file";
import { type Drawing, type Mark, sizeFor, stretched, withoutPicture } from "../drawing/model";
import { GLANCE, looksLikePaper } from "../drawing/paper";
import { Raster } from "../drawing/raster";
import { commit, drawing, openCanvas } from "../state/drawing";
import { type Example, route } from "../state/route";

const USUAL_DETAIL = 0.5;

export const importing = new Task();

// A picture belongs to the canvas that it was dropped on.
let importingInto: string | null = null;
route.subscribe(({ drawing }) => {
  if (drawing !== importingInto) importing.cancel();
  importingInto = drawing;
});

export function importFile(file: File | undefined): void {
  if (!file) return;
  importing.run(async (signal) => {
    if ((await file.slice(0, 1).text()) === "{") return commit(await opened(file, signal));
    const { id } = await api.upload(file, signal);
    const picture = await pictureOf(id, signal);
    const isPaper = looksLikePaper(new Raster([GLANCE, GLANCE]).picture(picture).rgba());
    commit(isPaper ? onPaper(id, picture) : await traced({ type: "upload", id }, signal));
  });
}

export function trace(source: Example, detail?: number): void {
  openCanvas();
  importing.run(async (signal) => commit(await traced(source, signal, detail)));
}

export function takeAsPaper(upload: string): void {
  importing.run(async (signal) => commit(onPaper(upload, await pictureOf(upload, signal))));
}

/** Uploads and item ids mean nothing elsewhere, so the file holds the paper's picture itself. */
export function save(): void {
  importing.run(async (signal) => {
    const { size, marks, paper } = drawing.value;
    const picture = paper && new Raster(size).picture(await pictureOf(paper, signal)).png();
    const file = new Blob([serialised({ size, marks, paper: picture })]);
    const href = URL.createObjectURL(file);
    Object.assign(document.createElement("a"), { href, download: "drawing.json" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
}

async function opened(file: File, signal: AbortSignal): Promise<Drawing> {
  const saved = parsed(await file.text());
  if (!saved) throw new ApiError(`“${file.name}” is neither a picture nor a saved drawing`);
  if (!saved.paper) return saved;
  const picture = new Blob([Uint8Array.from(atob(saved.paper), (byte) => byte.charCodeAt(0))]);
  return { ...saved, paper: (await api.upload(picture, signal)).id };
}

async function pictureOf(upload: string, signal: AbortSignal): Promise<HTMLImageElement> {
  const picture = Object.assign(new Image(), { src: address.upload(upload) });
  await picture.decode().catch(() => {
    throw new ApiError("that picture is no longer kept; open it again");
  });
  signal.throwIfAborted();
  return picture;
}

/** What was drawn by hand, on a canvas of the picture's shape. */
const makingRoom = (aspect: number): Drawing =>
  stretched(withoutPicture(drawing.value), sizeFor(aspect));

const onPaper = (paper: string, { width, height }: HTMLImageElement): Drawing => ({
  ...makingRoom(width / height),
  paper,
});

async function traced(source: Example, signal: AbortSignal, detail = USUAL_DETAIL) {
  const { strokes, canvas } = await api.trace(source, detail, signal);
  const { size, marks } = makingRoom(canvas[0] / canvas[1]);
  const lines = strokes.map((path): Mark => ({ kind: "line", paths: [path], isTraced: true }));
  const tracing = stretched({ size: canvas, marks: lines }, size);
  return { size, marks: [...marks, ...tracing.marks], photo: { source, detail } };
}
