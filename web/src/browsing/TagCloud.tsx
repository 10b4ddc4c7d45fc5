export function TagCloud() {
  return null;
}
