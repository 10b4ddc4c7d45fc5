export function Albums() {
  return null;
}
