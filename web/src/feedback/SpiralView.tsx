export function SpiralView() {
  return null;
}
