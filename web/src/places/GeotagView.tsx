export function GeotagView() {
  return null;
}
