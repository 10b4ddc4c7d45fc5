export function Shuffle() {
  return null;
}
