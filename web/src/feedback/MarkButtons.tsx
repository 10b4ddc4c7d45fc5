import "./feedback.css";
import { Icon } from "../ui/Icon";
import { toggleMark, verdicts } from "./marking";

const CHOICES = [
  { verdict: 1, label: "More like this", icon: "thumbUp", key: "M", style: "wanted" },
  { verdict: -1, label: "Not this", icon: "thumbDown", key: "N", style: "unwanted" },
] as const;

interface Props {
  id: number;
  /** Icons alone, which are no tab stops, since a grid would have hundreds. */
  isOnTile?: boolean;
}

export function MarkButtons({ id, isOnTile = false }: Props) {
  return (
    <div class="mark-buttons">
      {CHOICES.map(({ verdict, label, icon, key, style }) => (
        <button
          key={key}
          type="button"
          class={`button ${style}`}
          title={`${label} (${key})`}
          aria-label={label}
          aria-keyshortcuts={key}
          aria-pressed={verdicts.value.get(id) === verdict}
          tabIndex={isOnTile ? -1 : undefined}
          onClick={() => toggleMark(id, verdict)}
        >
          <Icon name={icon} />
          {!isOnTile && <span>{label}</span>}
        </button>
      ))}
    </div>
  );
}
