import "./geotag.css";
import { useState } from "preact/hooks";
import { go, route } from "../state/route";
import { Switch } from "../ui/fields";
import { counted, listed, number } from "../ui/format";
import { Failure, Placeholder } from "../ui/messages";
import { places } from "./api";
import { guessOf, pointOf } from "./position";
import { SeriesActions } from "./SeriesActions";
import { SeriesMap } from "./SeriesMap";
import { ShotRow } from "./ShotRow";
import { useSeries } from "./series";

const UNPLACED = "unplaced";

/** A series beside a map. What is done applies to the ticked pictures, or else to all. */
export function GeotagView() {
  const onlyUnplaced = route.value.at === UNPLACED;
  const state = useSeries(onlyUnplaced);
  const { series, loading, change } = state;
  const shots = series?.hits ?? [];
  const [ticks, setTicks] = useState(() => [route.value.focus ?? []].flat());
  const tickSet = new Set(ticks);
  const ticked = shots.filter(({ id }) => tickSet.has(id));

  function tick(index: number, isRange: boolean) {
    const ids = shots.map(({ id }) => id);
    const last = ids.indexOf(ticks.at(-1) ?? 0);
    const from = isRange && last >= 0 ? last : index;
    const span = new Set(ids.slice(Math.min(from, index), Math.max(from, index) + 1));
    const others = ticks.filter((id) => !span.has(id));
    setTicks(tickSet.has(ids[index] ?? 0) && !isRange ? others : [...others, ...span]);
  }

  const decide = (id: number, verb: "confirm" | "reject") =>
    change(async (signal) => {
      await places[verb]({ items: [id] }, signal);
      return verb === "confirm" ? "Confirmed." : "Rejected.";
    });

  const placed = shots.filter((shot) => pointOf(shot)).length;
  const guessed = shots.filter(guessOf).length;
  const hasMore = series !== null && series.total > shots.length;
  const isAll = shots.length > 0 && ticked.length === shots.length;
  return (
    <main class="geotag">
      <header class="summary">
        <div>
          <h1>Geotag</h1>
          <p class="muted">
            {series &&
              listed(
                `${number(placed)} of ${hasMore ? "the first " : ""}${counted(shots.length, "picture")} placed`,
                guessed && counted(guessed, "guess", "guesses"),
              )}
          </p>
        </div>
        <Switch
          label="Only without a place"
          isOn={onlyUnplaced}
          onChange={(isOn) => go({ at: isOn ? UNPLACED : "" }, { replace: true })}
        />
      </header>
      <SeriesActions {...state} shots={ticked.length ? ticked : shots} />
      <section class="shots" aria-label="Series">
        <Failure of={loading} />
        {shots.length > 0 && (
          <label class="shots-all">
            <input
              type="checkbox"
              checked={isAll}
              indeterminate={ticked.length > 0 && !isAll}
              onChange={() => setTicks(ticked.length ? [] : shots.map(({ id }) => id))}
            />
            {ticked.length
              ? `${number(ticked.length)} ticked`
              : "Tick pictures to place them by hand"}
          </label>
        )}
        <ul>
          {shots.map((shot, index) => (
            <ShotRow
              key={shot.id}
              shot={shot}
              isTicked={tickSet.has(shot.id)}
              onTick={(isRange) => tick(index, isRange)}
              onDecide={(verb) => decide(shot.id, verb)}
            />
          ))}
        </ul>
        {hasMore && (
          <p class="shots-more muted">
            These are the first of {number(series.total)}. Choose a folder or a date, or{" "}
            <button type="button" class="link" onClick={state.showMore}>
              show more
            </button>
            .
          </p>
        )}
        {series?.total === 0 && (
          <Placeholder icon="pin" title={onlyUnplaced ? "All have a place" : "No pictures"}>
            <p>Choose another folder or date, or change the search.</p>
          </Placeholder>
        )}
      </section>
      <SeriesMap shots={shots} ticked={ticked} change={change} onTick={setTicks} />
    </main>
  );
}
