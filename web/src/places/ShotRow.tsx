import { address } from "../api/client";
import { nameOf, textOf } from "../api/fields";
import type { Item } from "../api/types";
import { date } from "../ui/format";
import { Icon } from "../ui/Icon";
import { Link } from "../ui/Link";
import { GuessCard } from "./GuessCard";
import { guessOf, inDegrees, pointOf } from "./position";

interface Props {
  shot: Item;
  isTicked: boolean;
  onTick: (isRange: boolean) => void;
  onDecide: (verb: "confirm" | "reject") => void;
}

export function ShotRow({ shot, isTicked, onTick, onDecide }: Props) {
  const [name, point, guess] = [nameOf(shot), pointOf(shot), guessOf(shot)];
  const town = ["city", "country"]
    .map((field) => textOf(shot, field))
    .filter(Boolean)
    .join(", ");
  return (
    <li class="shot" data-ticked={isTicked}>
      <input
        id={`shot-${shot.id}`}
        type="checkbox"
        checked={isTicked}
        onClick={({ shiftKey }) => onTick(shiftKey)}
      />
      <Link to={{ view: shot.id }}>
        <img src={address.preview(shot)} alt={`Open ${name}`} loading="lazy" />
      </Link>
      <label for={`shot-${shot.id}`}>
        <b class="clipped">{name}</b>
        <small class="muted clipped">{date(textOf(shot, "date")) || "No date"}</small>
        {point && (
          <small class="shot-place" title={inDegrees(point)}>
            <Icon name="pin" />
            <span class="clipped">{town || inDegrees(point)}</span>
          </small>
        )}
        {!point && !guess && <small class="muted">No place</small>}
      </label>
      {guess && (
        <GuessCard
          guess={guess}
          onConfirm={() => onDecide("confirm")}
          onReject={() => onDecide("reject")}
        />
      )}
    </li>
  );
}
