import { useState } from "preact/hooks";
import { may } from "../accounts/account";
import { api } from "../api/client";
import { textOf as fieldOf } from "../api/fields";
import { useTask } from "../api/task";
import type { Item } from "../api/types";
import { showEdited } from "../state/focus";
import { equalTo } from "../state/query";
import { HOME } from "../state/route";
import { Icon } from "../ui/Icon";
import { Link } from "../ui/Link";
import { Failure } from "../ui/messages";
import { places } from "./api";
import { filterFor, textOf } from "./areas";
import { GuessCard } from "./GuessCard";
import { guessOf, pointOf } from "./position";

const NEARBY_METRES = 250;
const STREET_ZOOM = 17;

/** Leads from a picture to its place, or helps to find that. */
export function Whereabouts({ item }: { item: Item }) {
  const working = useTask();
  const [isUnknown, setUnknown] = useState(false);
  const [point, guess] = [pointOf(item), guessOf(item)];
  if (item.kind !== "picture" || !(point || may.value.edit)) return null;

  const ask = (verb: "recognise" | "confirm" | "reject") =>
    working.run(async (signal) => {
      await places[verb]({ items: [item.id] }, signal);
      const changed = await api.item(item.id, signal);
      setUnknown(verb === "recognise" && !guessOf(changed));
      showEdited(changed);
    });

  const folder = equalTo("folder", fieldOf(item, "folder"));
  const isBusy = working.isRunning.value;
  return (
    <section class="whereabouts" aria-label="Place">
      {guess && may.value.edit && (
        <GuessCard guess={guess} onConfirm={() => ask("confirm")} onReject={() => ask("reject")} />
      )}
      {point ? (
        <>
          <Link
            class="button outlined"
            to={{ show: "map", at: `${textOf(point)},${STREET_ZOOM}`, focus: item.id, view: null }}
          >
            <Icon name="map" />
            On the map
          </Link>
          <Link
            class="button outlined"
            to={{
              ...HOME,
              filters: [filterFor({ type: "near", points: [point], metres: NEARBY_METRES })],
            }}
          >
            Taken nearby
          </Link>
        </>
      ) : (
        <>
          {!guess && !isUnknown && (
            <button
              type="button"
              class="button outlined"
              disabled={isBusy}
              onClick={() => ask("recognise")}
            >
              <Icon name="pin" />
              {isBusy ? "Comparing…" : "Where is this?"}
            </button>
          )}
          <Link
            class="button outlined"
            to={{ ...HOME, show: "geotag", filters: [folder], focus: item.id }}
          >
            {guess ? "See it on the map" : "Set the place"}
          </Link>
        </>
      )}
      {isUnknown && (
        <p class="muted" role="status">
          No geotagged picture clearly shows the same.
        </p>
      )}
      <Failure of={working} />
    </section>
  );
}
