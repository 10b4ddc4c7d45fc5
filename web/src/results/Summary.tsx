import { may } from "../accounts/account";
import { isUnit } from "../api/fields";
import { Shuffle } from "../browsing/Shuffle";
import { SaveSearch } from "../collecting/SaveSearch";
import { isGoodMatch, isRanked, isScored } from "../state/query";
import type { Found } from "../state/results";
import { route } from "../state/route";
import { counted, sentence } from "../ui/format";
import { Link } from "../ui/Link";
import { Note } from "../ui/messages";
import { Grouping } from "../video/Grouping";
import { Sorts } from "./Sorts";

/** How many pictures were found, and their order. */
export function Summary({ found }: { found: Found }) {
  return (
    <div class="summary">
      <h1 aria-live="polite">{found.isShortlist ? "Looking closer…" : headline(found)}</h1>
      {(found.total > 0 || isScored(found.search)) && <Sorts search={found.search} />}
      <Grouping hits={found.hits} />
      <Shuffle />
      {may.value.edit && <SaveSearch />}
    </div>
  );
}

/** What else there is to say about a search. */
export function Remarks({ found }: { found: Found }) {
  const { suggestion, notice, hits, isLeastAlike, isShortlist } = found;
  const onlyWeak = !isLeastAlike && !isShortlist && hits.length > 0 && !hits.some(isGoodMatch);
  return (
    <div class="remarks">
      {suggestion && (
        <p>
          Did you mean{" "}
          <Link class="link" to={{ words: suggestion }}>
            {suggestion}
          </Link>
          ?
        </p>
      )}
      {onlyWeak && !route.value.canvas && (
        <p class="muted">
          These come nearest. Try other words or an example, or mark the closest with a thumb.
        </p>
      )}
      {isLeastAlike && (
        <p class="muted">
          All that you drew is in unwanted areas. Draw outside them what you want.
        </p>
      )}
      {notice && <Note>{sentence(notice)}</Note>}
    </div>
  );
}

function headline({ search, hits, total, nextOffset, isLeastAlike }: Found): string {
  if (!isScored(search))
    return counted(total, hits.length && hits.every(isUnit) ? "unit" : "picture");
  if (isLeastAlike) return "Pictures least like the drawing";
  const good = isRanked(search) ? hits.filter(isGoodMatch).length : total;
  if (!good) return route.value.canvas && hits.length ? "Nearest so far" : "No good matches";
  const mayBeMore = isRanked(search) && good === hits.length && nextOffset < total;
  return `${mayBeMore ? "At least " : ""}${counted(good, "good match", "good matches")}`;
}
