import { type Tile, within } from "./layout";

const REACH = 100; // spans a heading, and so always meets the next row

/** Where a key moves the focus, if it is one that does. */
export function tileAfterKey(
  key: string,
  from: Tile,
  tiles: Tile[],
  screen: number,
): Tile | undefined {
  const bottom = from.top + from.height + 1;
  switch (key) {
    case "ArrowLeft":
      return tiles[from.rank - 1];
    case "ArrowRight":
      return tiles[from.rank + 1];
    case "ArrowUp":
      return nearest(from, within(tiles, from.top - REACH, from.top));
    case "ArrowDown":
      return nearest(from, within(tiles, bottom, bottom + REACH));
    case "PageUp":
      return nearest(from, within(tiles, from.top - screen, from.top - screen + REACH)) ?? tiles[0];
    case "PageDown":
      return (
        nearest(from, within(tiles, from.top + screen, from.top + screen + REACH)) ?? tiles.at(-1)
      );
    case "Home":
      return tiles[0];
    case "End":
      return tiles.at(-1);
  }
}

function nearest(from: Tile, candidates: Tile[]): Tile | undefined {
  const middle = (tile: Tile) => tile.left + tile.width / 2;
  // Any step between rows outweighs any step along one.
  const distance = (tile: Tile) =>
    1e4 * Math.abs(tile.top - from.top) + Math.abs(middle(tile) - middle(from));
  return candidates.toSorted((a, b) => distance(a) - distance(b))[0];
}
