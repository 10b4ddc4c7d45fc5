/** Marks as pixels, one for each unit of the canvas. */

import { type Path, pathData, type Size, simplified } from "./geometry";
import type { Mark } from "./model";
import { contours } from "./regions";

export class Raster {
  readonly #context: CanvasRenderingContext2D;

  constructor(readonly size: Size) {
    const [width, height] = size;
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    const context = canvas.getContext("2d", { willReadFrequently: true });
    if (!context) throw new Error("this browser cannot draw");
    this.#context = Object.assign(context, { lineCap: "round", lineJoin: "round" });
  }

  get canvas(): HTMLCanvasElement {
    return this.#context.canvas;
  }

  stroke(paths: Path[], width: number): this {
    this.#context.lineWidth = width;
    // Browsers skip a path of no length, so a dot is given a little.
    this.#context.stroke(new Path2D(paths.map((path) => `${pathData([path])}h.01`).join("")));
    return this;
  }

  fill(marks: Pick<Mark, "paths" | "colour">[]): this {
    for (const { paths, colour = "#000" } of marks) {
      this.#context.fillStyle = colour;
      this.#context.fill(new Path2D(pathData(paths)), "evenodd");
    }
    return this;
  }

  picture(image: CanvasImageSource): this {
    this.#context.imageSmoothingQuality = "high";
    this.#context.drawImage(image, 0, 0, ...this.size);
    return this;
  }

  /** Whatever is drawn from now on takes away. */
  erasing(): this {
    this.#context.globalCompositeOperation = "destination-out";
    return this;
  }

  rgba(): Uint8ClampedArray {
    return this.#context.getImageData(0, 0, ...this.size).data;
  }

  alpha(): Uint8Array {
    const rgba = this.rgba();
    const alpha = new Uint8Array(rgba.length / 4);
    for (let pixel = 0; pixel < alpha.length; pixel++) alpha[pixel] = rgba[4 * pixel + 3] ?? 0;
    return alpha;
  }

  outline(): Path[] {
    return contours(this.alpha(), this.size)
      .map((ring) => simplified(ring, 0.25))
      .filter((ring) => ring.length > 2);
  }

  /** In Base64. */
  png(): string {
    return this.canvas.toDataURL().replace(/^.*,/, "");
  }
}
