export function SavedSearches() {
  return null;
}
