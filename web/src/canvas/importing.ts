/** Bringing saved drawings, pictures of drawings, paintings and photos onto the canvas, and saving it. */

import { ApiError, api } from "../api/client";
import { Task } from "../api/task";
import { parsed, serialised } from "../drawing/file";
import { paperOf } from "../drawing/layers";
import {
  type Drawing,
  type Mark,
  type Paper,
  sizeFor,
  stretched,
  withoutPicture,
} from "../drawing/model";
import { GLANCE, guessedType } from "../drawing/paper";
import { Raster } from "../drawing/raster";
import { commit, drawing, openCanvas } from "../state/drawing";
import { type Example, route } from "../state/route";
import { saveFile } from "../ui/files";

const USUAL_DETAIL = 0.5;

export const importing = new Task();

// The server keeps only a JPEG of an upload, which has lost transparency and hairlines.
const originals = new Map<string, Blob>();

// A picture belongs to the canvas that it was dropped on.
let importingInto: string | null = null;
route.subscribe(({ drawing }) => {
  if (drawing !== importingInto) importing.cancel();
  importingInto = drawing;
});

export function importFile(file: File | undefined): void {
  if (!file) return;
  importing.run(async (signal) => {
    if ((await file.slice(0, 1).text()) === "{") {
      const saved = await opened(file);
      signal.throwIfAborted();
      return commit(saved);
    }
    const { id } = await api.upload(file, signal);
    originals.set(id, file);
    const picture = await pictureOf(id, signal);
    const type = guessedType(new Raster([GLANCE, GLANCE]).picture(picture).rgba());
    commit(await (type ? onPaper(id, type, signal) : traced({ type: "upload", id }, signal)));
  });
}

export function trace(source: Example, detail?: number): void {
  openCanvas();
  importing.run(async (signal) => commit(await traced(source, signal, detail)));
}

export function takeAsPaper(upload: string, type: Paper["type"]): void {
  importing.run(async (signal) => commit(await onPaper(upload, type, signal)));
}

/** Uploads and item ids mean nothing elsewhere, so the file has none. */
export function save(): void {
  const { size, marks, paper } = drawing.value;
  const text = serialised({ size, marks, paper: paper && { ...paper, upload: undefined } });
  saveFile(new File([text], "drawing.json"));
}

async function opened(file: File): Promise<Drawing> {
  const saved = parsed(await file.text());
  if (!saved) throw new ApiError(`“${file.name}” is neither a picture nor a saved drawing`);
  return saved;
}

const fileOf = async (upload: string, signal: AbortSignal): Promise<Blob> =>
  originals.get(upload) ?? api.uploaded(upload, signal);

/** The server reads more formats than a browser does. */
const pictureOf = async (upload: string, signal: AbortSignal): Promise<ImageBitmap> =>
  createImageBitmap(await fileOf(upload, signal)).catch(async () =>
    createImageBitmap(await api.uploaded(upload, signal)),
  );

const linesOf = async (upload: string, signal: AbortSignal): Promise<ImageBitmap> =>
  createImageBitmap(await api.lines(await fileOf(upload, signal), signal));

/** What was drawn by hand, on a canvas of the picture's shape. */
const makingRoom = (aspect: number): Drawing =>
  stretched(withoutPicture(drawing.value), sizeFor(aspect));

async function onPaper(upload: string, type: Paper["type"], signal: AbortSignal) {
  const picture = await (type === "sketch" ? linesOf : pictureOf)(upload, signal);
  signal.throwIfAborted();
  const room = makingRoom(picture.width / picture.height);
  return { ...room, paper: paperOf(new Raster(room.size).picture(picture), { type, upload }) };
}

async function traced(source: Example, signal: AbortSignal, detail = USUAL_DETAIL) {
  const { strokes, canvas } = await api.trace(source, detail, signal);
  const { size, marks } = makingRoom(canvas[0] / canvas[1]);
  const lines = strokes.map((path): Mark => ({ kind: "line", paths: [path], isTraced: true }));
  const tracing = stretched({ size: canvas, marks: lines }, size);
  return { size, marks: [...marks, ...tracing.marks], photo: { source, detail } };
}
