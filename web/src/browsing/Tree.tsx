export function Tree() {
  return null;
}
