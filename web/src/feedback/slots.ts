/** Places on a spiral of radius 1, and the scores that distances from its centre stand for. */

const FIRST_RADIUS = 0.3;
const LARGEST = 0.28;
const SMALLEST = 0.2;
const SPACING = 1.06;
const STEP = 0.01; // radians
const OFF_THE_EDGE = 1.15; // where a score has fallen to 0

/** About the distance between two turns. */
export const TURN = 0.25;

export interface Slot {
  x: number;
  y: number;
  radius: number;
  diameter: number;
}

const diameterAt = (radius: number) =>
  LARGEST + ((SMALLEST - LARGEST) * (radius - FIRST_RADIUS)) / (1 - FIRST_RADIUS);

/** Discs along the curve from the top, clockwise, each just clear of the one before. */
function* slots(): Generator<Slot> {
  let last: Slot | undefined;
  for (let angle = 0, radius = FIRST_RADIUS; radius + diameterAt(radius) / 2 <= 1; angle += STEP) {
    const diameter = diameterAt(radius);
    const [x, y] = [radius * Math.sin(angle), -radius * Math.cos(angle)];
    if (!last || Math.hypot(x - last.x, y - last.y) >= SPACING * diameter) {
      last = { x, y, radius, diameter };
      yield last;
    }
    radius += (SPACING * diameter * STEP) / (2 * Math.PI);
  }
}

export const SLOTS = [...slots()];

/** Between the `scores` of the filled slots; towards 1 inside them, and towards 0 outside. */
export function scoreAt(radius: number, scores: number[]): number {
  let inner = { radius: 0, score: 1 };
  const filled = scores.map((score, rank) => ({ radius: SLOTS[rank]?.radius ?? 1, score }));
  for (const outer of [...filled, { radius: OFF_THE_EDGE, score: 0 }]) {
    const share = (Math.max(radius, 0) - inner.radius) / (outer.radius - inner.radius);
    if (share <= 1) return inner.score + share * (outer.score - inner.score);
    inner = outer;
  }
  return 0;
}
