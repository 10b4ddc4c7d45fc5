import { useState } from "preact/hooks";
import { useTask } from "../api/task";
import { Suggestions } from "../ui/fields";
import { inBase64 } from "../ui/files";
import { Sheet } from "../ui/Modal";
import { Failure, Note } from "../ui/messages";
import { type GuessReport, places } from "./api";

interface Props {
  items: number[];
  onMatched: (report: GuessReport) => void;
  onClose: () => void;
}

export function TrackDialog({ items, onMatched, onClose }: Props) {
  const matching = useTask();
  const [miss, setMiss] = useState<string | null>(null);

  function submit(event: SubmitEvent) {
    event.preventDefault();
    const form = new FormData(event.currentTarget as HTMLFormElement);
    const zone = String(form.get("zone")).trim() || null;
    const clock_ahead = 60 * Number(form.get("minutes"));
    setMiss(null);
    matching.run(async (signal) => {
      const track = await Promise.all((form.getAll("track") as File[]).map(inBase64));
      const report = await places.track({ items, track, zone, clock_ahead }, signal);
      // With nothing matched, the clock is usually to blame, so the form stays.
      if (!report.guesses.length)
        return setMiss(`No picture lies on the track. ${report.notice ?? ""}`);
      onClose();
      onMatched(report);
    });
  }

  return (
    <Sheet label="Match a GPS track" class="places-dialog" onClose={onClose}>
      <form onSubmit={submit}>
        <label>
          GPX files
          <input class="field" name="track" type="file" accept=".gpx" multiple required />
        </label>
        <label>
          Time zone of the camera’s clock
          <input class="field" name="zone" list="zones" placeholder="Where the track lies" />
          <Suggestions id="zones" values={Intl.supportedValuesOf("timeZone")} />
        </label>
        <label>
          Minutes that the clock was fast
          <input class="field" name="minutes" type="number" step="any" placeholder="0" />
          <small class="muted">Below 0 if it was slow.</small>
        </label>
        {miss && <Note>{miss}</Note>}
        <Failure of={matching} />
        <button type="submit" class="button primary" disabled={matching.isRunning.value}>
          Match
        </button>
      </form>
    </Sheet>
  );
}
