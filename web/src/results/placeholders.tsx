/** What the results say when they have no pictures to show. */

import { may } from "../accounts/account";
import { NothingToSee } from "../accounts/SignIn";
import { type ApiError, ServerGone } from "../api/client";
import { pathIn } from "../browsing/filters";
import { openAlbum } from "../collecting/albumState";
import { UNITS } from "../describing/Catalogue";
import { AddFolder } from "../library/AddFolder";
import { FilterFault } from "../search/FilterFault";
import { isScored } from "../state/query";
import { type Found, refresh, search, searching } from "../state/results";
import { go, HOME, route } from "../state/route";
import { isIndexing, status } from "../state/status";
import { sentence } from "../ui/format";
import { Link } from "../ui/Link";
import { Failure, Placeholder } from "../ui/messages";

export function Searching() {
  return (
    <Placeholder icon="search" title="Searching…">
      <p>The first search after a start can take a few seconds.</p>
    </Placeholder>
  );
}

export function NothingFound() {
  const library = status.value;
  const { where, sort, irrelevant } = search.value;
  const hasQuery = isScored(search.value);
  if (!library) return null;
  if (openAlbum.value?.count === 0 && may.value.edit) {
    return (
      <Placeholder icon="album" title="This album is empty">
        <p>Select some pictures by the circle in their corner, and press Add to album.</p>
        <Link class="button primary" to={HOME}>
          Show all pictures
        </Link>
      </Placeholder>
    );
  }
  const [filter = "", ...others] = route.value.filters;
  if (!hasQuery && !others.length && pathIn(filter)?.startsWith("#")) {
    return (
      <Placeholder icon="stack" title="This unit has no pictures">
        <p>
          It is a description only.
          {may.value.manage && " To file pictures under it, select them and press Catalogue."}
        </p>
        <Link class="button primary" to={{ filters: [filter, UNITS] }}>
          Show the units in it
        </Link>
        <Link class="button" to={HOME}>
          Show all pictures
        </Link>
      </Placeholder>
    );
  }
  // A query ranks whatever passes, so it is the filters that have left nothing.
  if (library.items && hasQuery && filter && !sort) {
    return (
      <Placeholder icon="search" title="Nothing found">
        <p>There is no match within {others.length ? "these filters" : "this filter"}.</p>
        <Link class="button primary" to={{ filters: [] }}>
          Search all pictures
        </Link>
      </Placeholder>
    );
  }
  if (library.items && (hasQuery || where || irrelevant?.length)) {
    const hidesWeakMatches = hasQuery && sort;
    return (
      <Placeholder icon="search" title="Nothing found">
        <p>
          {hidesWeakMatches
            ? "This order keeps only the good matches."
            : "Try other words, or fewer filters and marks."}
        </p>
        <Link class="button primary" to={hidesWeakMatches ? { sort: "best" } : HOME}>
          {hidesWeakMatches ? "Show the nearest pictures" : "Show all pictures"}
        </Link>
      </Placeholder>
    );
  }
  if (!library.items && !may.value.manage) return <NothingToSee />;
  if (library.items || isIndexing(library)) {
    return (
      <Placeholder icon="picture" title="Looking for pictures…">
        <p>{library.paused ? "Resume indexing to see them." : "They appear as they are read."}</p>
      </Placeholder>
    );
  }
  return (
    <Placeholder
      icon="folder"
      title={library.roots.length ? "No pictures yet" : "Add your pictures"}
    >
      <p>
        {library.roots.length > 0 && "The folders added so far hold no pictures that can be read. "}
        Type the path of a folder on this computer. Findsight only reads your files, and nothing
        leaves the computer.
      </p>
      <AddFolder />
    </Placeholder>
  );
}

export function SearchFailed({ error }: { error: ApiError }) {
  const { where } = search.value;
  if (error instanceof ServerGone) {
    return (
      <Placeholder icon="warning" title={error.message}>
        <p>The search will run as soon as it is back.</p>
        <Retry />
      </Placeholder>
    );
  }
  return (
    <Placeholder icon="warning" title="This search did not work">
      {where && error.position !== null ? (
        <FilterFault where={where} error={error} onCorrect={(fixed) => go({ filters: [fixed] })} />
      ) : (
        <>
          <p role="alert">{sentence(error.message)}</p>
          <Retry />
        </>
      )}
      <Link class="button" to={HOME}>
        Show all pictures
      </Link>
    </Placeholder>
  );
}

/** Below the grid, while further pictures are on their way or have failed to come. */
export function MoreToCome({ found: { nextOffset, total } }: { found: Found }) {
  if (searching.error.value) {
    return (
      <div class="more-to-come">
        <Failure of={searching} />
        <Retry />
      </div>
    );
  }
  return nextOffset < total ? <p class="more-to-come muted">Fetching more…</p> : null;
}

function Retry() {
  return (
    <button type="button" class="button primary" onClick={refresh}>
      Try again
    </button>
  );
}
