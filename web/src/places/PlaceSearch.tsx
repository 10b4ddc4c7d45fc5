import { useState } from "preact/hooks";
import { useTask } from "../api/task";
import { Icon } from "../ui/Icon";
import { Failure } from "../ui/messages";
import { type Point, places } from "./api";

interface Choice {
  name: string;
  area: string;
  point: Point;
}

const COORDINATES = /^\s*(-?[1-8]?\d(?:\.\d+)?)[\s,]+(-?\d{1,3}(?:\.\d+)?)\s*$/;

async function choicesFor(text: string, signal: AbortSignal): Promise<Choice[]> {
  const [, north, east] = COORDINATES.exec(text) ?? [];
  if (north) return [{ name: text, area: "Latitude, longitude", point: [+north, Number(east)] }];
  return (await places.find(text, signal)).map((town) => ({
    name: town.name,
    area: [town.region, town.country].filter(Boolean).join(", "),
    point: [town.latitude, town.longitude],
  }));
}

/** Looks up towns on this computer, as one types. */
export function PlaceSearch({ onChoose }: { onChoose: (point: Point) => void }) {
  const [text, setText] = useState("");
  const [choices, setChoices] = useState<Choice[] | null>(null);
  const finding = useTask();

  function find(typed: string, then: (found: Choice[]) => void = setChoices) {
    setText(typed);
    if (typed.trim()) finding.run(async (signal) => then(await choicesFor(typed, signal)));
    else close();
  }

  function close() {
    finding.cancel();
    setChoices(null);
  }

  function choose({ name, point }: Choice) {
    setText(name);
    close();
    onChoose(point);
  }

  function submit(event: Event) {
    event.preventDefault();
    find(text, ([best]) => (best ? choose(best) : setChoices([])));
  }

  return (
    <form
      class="map-card map-search"
      onSubmit={submit}
      onKeyDown={({ key }) => key === "Escape" && close()}
    >
      <label>
        <Icon name="pin" />
        <input
          aria-label="Find a town"
          placeholder="Find a town"
          autocomplete="off"
          value={text}
          onInput={({ currentTarget }) => find(currentTarget.value)}
        />
      </label>
      {choices?.map((choice) => (
        <button
          key={`${choice.point}`}
          type="button"
          class="clipped"
          onClick={() => choose(choice)}
        >
          {choice.name} <small class="muted">{choice.area}</small>
        </button>
      ))}
      {choices?.length === 0 && (
        <p role="status">No town is called that. Try a larger one nearby.</p>
      )}
      <Failure of={finding} />
    </form>
  );
}
