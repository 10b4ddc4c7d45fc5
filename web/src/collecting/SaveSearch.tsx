export function SaveSearch() {
  return null;
}
