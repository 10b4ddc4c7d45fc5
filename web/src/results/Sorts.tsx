import type { SearchBody } from "../api/types";
import { listsAlbum } from "../collecting/albumState";
import { isScored } from "../state/query";
import { go, isShuffled, route, type Sort } from "../state/route";

/** Buttons where there is room for them, and else a menu. The style shows one of the two. */
export function Sorts({ search }: { search: SearchBody }) {
  const sorts: [Sort, string][] = [
    ["newest", "Newest"],
    ["oldest", "Oldest"],
  ];
  if (listsAlbum(search)) sorts.unshift(["best", "As arranged"]);
  else if (isScored(search)) sorts.unshift(["best", "Best match"]);
  const chosen = route.value.sort === "best" ? sorts[0]?.[0] : route.value.sort;
  return (
    <>
      <fieldset class="sorts" aria-label="Sort">
        {sorts.map(([sort, name]) => (
          <button
            key={sort}
            type="button"
            aria-pressed={sort === chosen}
            onClick={() => go({ sort })}
          >
            {name}
          </button>
        ))}
      </fieldset>
      <select
        class="sort-menu"
        aria-label="Sort"
        value={chosen}
        onChange={({ currentTarget }) => go({ sort: currentTarget.value as Sort })}
      >
        {sorts.map(([sort, name]) => (
          <option key={sort} value={sort}>
            {name}
          </option>
        ))}
        {isShuffled(chosen) && <option value={chosen}>Shuffled</option>}
      </select>
    </>
  );
}
