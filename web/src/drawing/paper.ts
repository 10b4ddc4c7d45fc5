/** Telling a picture of a drawing from a photo. It is only a first guess, which a switch corrects. */

const MOST_CHROMA = 60; // lamplight tints paper
const MOST_STEP = 8;
const LEAST_LIGHT = 100;
const LEAST_SHARE = 0.55;

/** Whether most of a small picture is bare: transparent, or pale and as light as the next pixel. */
export function looksLikePaper(rgba: ArrayLike<number>): boolean {
  let bare = 0;
  for (let at = 0; at < rgba.length; at += 4) {
    const [red = 0, green = 0, blue = 0, alpha, , nextGreen = 0] = [0, 1, 2, 3, 4, 5].map(
      (offset) => rgba[at + offset],
    );
    const isPale = Math.max(red, green, blue) - Math.min(red, green, blue) < MOST_CHROMA;
    const isEven = Math.abs(green - nextGreen) < MOST_STEP;
    if (!alpha || (isPale && isEven && green > LEAST_LIGHT)) bare++;
  }
  return bare > (LEAST_SHARE * rgba.length) / 4;
}
