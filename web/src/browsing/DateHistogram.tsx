export function DateHistogram() {
  return null;
}
