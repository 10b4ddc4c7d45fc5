export function LayoutView() {
  return null;
}
