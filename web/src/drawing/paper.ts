/** Telling a picture of a drawing from a photo. It is only a first guess, which a button corrects. */

export const GLANCE = 128; // pixels a side
const MARGIN = 24; // left out, since it may show the desk
const BLOCK = 5; // wider than a line

const MOST_CHROMA = 60; // lamplight tints paper
const LEAST_LIGHT = 100;
const MOST_STEP = 8;
const LEAST_SHARE = 0.75;

/** Whether bare paper shows between the lines nearly everywhere, in a picture of GLANCE² pixels. */
export function looksLikePaper(rgba: Uint8ClampedArray): boolean {
  const blocks: boolean[] = [];
  for (let y = MARGIN; y < GLANCE - MARGIN; y += BLOCK) {
    for (let x = MARGIN; x < GLANCE - MARGIN; x += BLOCK) {
      const { light, chroma } = lightestIn(rgba, x, y);
      const step = Math.abs(light - lightestIn(rgba, x + BLOCK, y).light);
      blocks.push(light > LEAST_LIGHT && chroma < MOST_CHROMA && step < MOST_STEP);
    }
  }
  return blocks.filter(Boolean).length > LEAST_SHARE * blocks.length;
}

function lightestIn(rgba: Uint8ClampedArray, left: number, top: number) {
  const pixels = Array.from({ length: BLOCK ** 2 }, (_, index) => {
    const at = 4 * ((top + Math.floor(index / BLOCK)) * GLANCE + left + (index % BLOCK));
    const rgb = rgba.subarray(at, at + 3);
    return { light: rgb[1] ?? 0, chroma: Math.max(...rgb) - Math.min(...rgb) };
  });
  return pixels.reduce((a, b) => (b.light > a.light ? b : a));
}
