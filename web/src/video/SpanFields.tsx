import { IconButton } from "../ui/IconButton";
import type { Span } from "./requests";
import { clock, media, secondsIn } from "./time";

/** A span as it is typed. */
type Times = Record<keyof Span, string>;

export const timesOf = ({ start, end }: Span, decimals: number): Times => ({
  start: clock(start, decimals),
  end: clock(end, decimals),
});

export const secondsOf = ({ start, end }: Times): Span => ({
  start: secondsIn(start),
  end: secondsIn(end),
});

interface Props {
  times: Times;
  decimals: number;
  onChange: (times: Times) => void;
}

export function SpanFields({ times, decimals, onChange }: Props) {
  const edge = (name: keyof Span, label: string) => (
    <span class="clip-edge">
      <label>
        {label}
        <input
          class="field"
          required
          pattern="(\d+:){0,2}\d+(\.\d*)?"
          title="Seconds, or a time such as 1:05.5"
          value={times[name]}
          onInput={({ currentTarget }) => onChange({ ...times, [name]: currentTarget.value })}
        />
      </label>
      <IconButton
        icon="clock"
        label={`Set the ${name} to where the player is`}
        onClick={() =>
          onChange({ ...times, [name]: clock(media.value?.currentTime ?? 0, decimals) })
        }
      />
    </span>
  );
  return (
    <>
      {edge("start", "From")}
      {edge("end", "To")}
    </>
  );
}
