export function DuplicatesView() {
  return null;
}
