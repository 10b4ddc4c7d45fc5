/** Where the pictures of the strip lie, in units of its height and from its middle. */

const SHRINK_PER_STEP = 0.13;
const SMALLEST = 0.45;
const GAP = 0.05;
const [NARROWEST, WIDEST] = [0.6, 1.6]; // so that a panorama cannot fill the strip

export interface Frame {
  left: number;
  width: number;
  height: number;
}

export function fisheye(aspects: number[], centre: number): Frame[] {
  let right = 0;
  const frames = aspects.map((aspect, index) => {
    const height = Math.max(SMALLEST, 1 - SHRINK_PER_STEP * Math.abs(index - centre));
    const width = height * Math.min(Math.max(aspect, NARROWEST), WIDEST);
    right += GAP + width;
    return { left: right - width, width, height };
  });
  const { left = 0, width = 0 } = frames[centre] ?? {};
  return frames.map((frame) => ({ ...frame, left: frame.left - left - width / 2 }));
}
