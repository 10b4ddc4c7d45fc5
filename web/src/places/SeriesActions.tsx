import { useState } from "preact/hooks";
import { may } from "../accounts/account";
import type { Item } from "../api/types";
import { counted, number } from "../ui/format";
import { Icon } from "../ui/Icon";
import { Failure } from "../ui/messages";
import { type GuessReport, places } from "./api";
import { guessOf, pointOf } from "./position";
import type { Series } from "./series";
import { TrackDialog } from "./TrackDialog";
import { WriteDialog } from "./WriteDialog";

type Props = Series & { shots: Item[] };

const RECOGNISED_AT_ONCE = 4; // so that progress shows, and stopping is quick

const idsOf = (shots: Item[]) => shots.map(({ id }) => id);

const outcome = (guessed: number, unplaced: number, notice?: string | null): string =>
  `${counted(guessed, "guess", "guesses")}, ${number(unplaced)} left without one. ${notice ?? ""}`;

const outcomeOf = ({ guesses, unplaced, notice }: GuessReport) =>
  outcome(guesses.length, unplaced, notice);

export function SeriesActions({ shots, working, message, setMessage, change }: Props) {
  const [dialog, setDialog] = useState<"track" | "write" | null>(null);
  const [mayMixCameras, setMayMixCameras] = useState(false);
  const placed = idsOf(shots.filter((shot) => pointOf(shot)));
  const unplaced = idsOf(shots.filter((shot) => !pointOf(shot)));
  const guessed = idsOf(shots.filter(guessOf));

  function run(work: Parameters<typeof change>[0]) {
    setMayMixCameras(false);
    return change(work);
  }

  const recognise = () =>
    run(async (signal) => {
      let found = 0;
      for (let done = 0; done < unplaced.length; done += RECOGNISED_AT_ONCE) {
        setMessage(
          `Compared ${number(done)} of ${number(unplaced.length)}, ${number(found)} recognised.`,
        );
        const items = unplaced.slice(done, done + RECOGNISED_AT_ONCE);
        found += (await places.recognise({ items }, signal)).guesses.length;
      }
      const notice = found ? "" : "No geotagged picture clearly shows the same.";
      return outcome(found, unplaced.length - found, notice);
    });

  const interpolate = (any_camera: boolean) =>
    run(async (signal) => {
      const report = await places.interpolate({ items: idsOf(shots), any_camera }, signal);
      setMayMixCameras(!any_camera && report.unplaced > 0);
      return outcomeOf(report);
    });

  const decide = (verb: "confirm" | "reject") =>
    run(async (signal) => {
      const { length } = await places[verb]({ items: guessed }, signal);
      return `${counted(length, "guess", "guesses")} ${verb}ed.`;
    });

  const isBusy = working.isRunning.value;
  return (
    <div class="series-actions">
      <fieldset aria-label="Guess" disabled={isBusy || !unplaced.length}>
        <span class="muted">Guess from</span>
        <button
          type="button"
          class="button outlined"
          title="Find geotagged pictures that show the same"
          onClick={recognise}
        >
          <Icon name="picture" />
          Pictures
        </button>
        <button
          type="button"
          class="button outlined"
          title="Use the geotagged shots before and after"
          onClick={() => interpolate(false)}
        >
          <Icon name="clock" />
          Times
        </button>
        <button type="button" class="button outlined" onClick={() => setDialog("track")}>
          <Icon name="draw" />
          GPS track…
        </button>
      </fieldset>
      <fieldset aria-label="Keep" disabled={isBusy}>
        {guessed.length > 0 && (
          <>
            <button type="button" class="button primary" onClick={() => decide("confirm")}>
              Confirm {counted(guessed.length, "guess", "guesses")}
            </button>
            <button type="button" class="button outlined" onClick={() => decide("reject")}>
              Reject
            </button>
          </>
        )}
        {may.value.manage && (
          <button
            type="button"
            class="button outlined"
            disabled={!placed.length}
            onClick={() => setDialog("write")}
          >
            Write to files…
          </button>
        )}
      </fieldset>
      <p role="status">
        {message}
        {isBusy && message && (
          <button type="button" class="link" onClick={() => working.cancel()}>
            Stop
          </button>
        )}
        {mayMixCameras && (
          <button type="button" class="link" onClick={() => interpolate(true)}>
            All cameras were together: use the others’ places too
          </button>
        )}
      </p>
      <Failure of={working} />
      {dialog === "track" && (
        <TrackDialog
          items={idsOf(shots)}
          onClose={() => setDialog(null)}
          onMatched={(report) => run(async () => outcomeOf(report))}
        />
      )}
      {dialog === "write" && <WriteDialog items={placed} onClose={() => setDialog(null)} />}
    </div>
  );
}
