/** Telling drawings, paintings and photos apart. It is only a first guess, which a button corrects. */

import type { Paper } from "./model";

export const GLANCE = 128; // pixels a side
const MARGIN = 24; // left out, since it may show the desk
const BLOCK = 5; // wider than a line

const MOST_CHROMA = 60; // lamplight tints paper
const LEAST_LIGHT = 100;
const MOST_STEP = 8;
const LEAST_SHARE = 0.75;

const LEAST_DARK = 235; // stricter, since photos of the night are dark too
const LEAST_PAINT_CHROMA = 30;
const LEAST_AREA = 0.03; // of paint, and of transparency

/** What a picture of GLANCE² pixels shows. Null is a photo. */
export function guessedType(rgba: Uint8ClampedArray): Paper["type"] | null {
  if (looksPainted(rgba)) return "paint";
  // A canvas gives transparent pixels as black, so lines of any colour on them have a dark ground.
  const negative = rgba.map((level) => 255 - level);
  return looksLikePaper(rgba, LEAST_LIGHT) || looksLikePaper(negative, LEAST_DARK)
    ? "sketch"
    : null;
}

/** Whether it has both transparency and solid colour. At a glance, a line is not solid. */
function looksPainted(rgba: Uint8ClampedArray): boolean {
  const pixels = Array.from({ length: GLANCE ** 2 }, (_, index) => pixelOf(rgba, index));
  const clear = pixels.filter(({ alpha }) => alpha === 0);
  const solid = pixels.filter(({ alpha, chroma }) => alpha > 250 && chroma > LEAST_PAINT_CHROMA);
  return Math.min(clear.length, solid.length) > LEAST_AREA * pixels.length;
}

/** Whether bare paper shows between the lines nearly everywhere. */
function looksLikePaper(rgba: Uint8ClampedArray, leastLight: number): boolean {
  const blocks: boolean[] = [];
  for (let y = MARGIN; y < GLANCE - MARGIN; y += BLOCK) {
    for (let x = MARGIN; x < GLANCE - MARGIN; x += BLOCK) {
      const { light, chroma } = lightestIn(rgba, x, y);
      const step = Math.abs(light - lightestIn(rgba, x + BLOCK, y).light);
      blocks.push(light > leastLight && chroma < MOST_CHROMA && step < MOST_STEP);
    }
  }
  return blocks.filter(Boolean).length > LEAST_SHARE * blocks.length;
}

function lightestIn(rgba: Uint8ClampedArray, left: number, top: number) {
  const pixels = Array.from({ length: BLOCK ** 2 }, (_, index) =>
    pixelOf(rgba, (top + Math.floor(index / BLOCK)) * GLANCE + left + (index % BLOCK)),
  );
  return pixels.reduce((a, b) => (b.light > a.light ? b : a));
}

function pixelOf(rgba: Uint8ClampedArray, index: number) {
  const [red = 0, green = 0, blue = 0, alpha = 0] = rgba.subarray(4 * index, 4 * index + 4);
  return { light: green, chroma: Math.max(red, green, blue) - Math.min(red, green, blue), alpha };
}
