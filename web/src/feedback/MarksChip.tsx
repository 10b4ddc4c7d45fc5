import { address } from "../api/client";
import { Chip } from "../search/Chip";
import { route } from "../state/route";
import { Icon, type IconName } from "../ui/Icon";
import { PopoverPanel } from "../ui/Popover";
import { Learning } from "./Learning";
import { canUndo, clearMarks, removeMark, undo } from "./marking";

interface Group {
  title: string;
  icon: IconName;
  ids: number[];
}

/** Pending marks are left out, since a new chip could wrap the box and move the results. */
function groupsOfMarks(): Group[] {
  const { relevant, irrelevant, targets } = route.value;
  const groups: Group[] = [
    { title: "More like these", icon: "thumbUp", ids: relevant },
    { title: "Not these", icon: "thumbDown", ids: irrelevant },
    { title: "Moved on the spiral", icon: "spiral", ids: targets.map(([id]) => id) },
  ];
  return groups.filter(({ ids }) => ids.length);
}

export const hasMarks = (): boolean => groupsOfMarks().length > 0;

export function MarksChip() {
  const groups = groupsOfMarks();
  if (!groups.length) return null;
  const counts = groups.map(({ title, ids }) => `${title.toLowerCase()} ${ids.length}`);
  return (
    <Chip name="the marks" onRemove={clearMarks}>
      <button
        type="button"
        class="mark-counts"
        popovertarget="marks"
        title="Your marks"
        aria-label={`Your marks: ${counts.join(", ")}`}
      >
        {groups.map(({ icon, ids }) => (
          <span key={icon}>
            <Icon name={icon} />
            {ids.length}
          </span>
        ))}
      </button>
    </Chip>
  );
}

/** What the chip opens. */
export function MarksPanel() {
  const groups = groupsOfMarks();
  return (
    <PopoverPanel id="marks" title="Your marks">
      <div class="marked-pictures">
        {groups.map((group) => (
          <Marked key={group.title} {...group} />
        ))}
        {!groups.length && <p class="muted">None. Press a thumb on a picture to mark it.</p>}
        <Learning />
        <footer>
          <button type="button" class="button" disabled={!canUndo()} onClick={undo}>
            <Icon name="undo" />
            Undo
          </button>
          <button type="button" class="button" disabled={!groups.length} onClick={clearMarks}>
            <Icon name="bin" />
            Clear all
          </button>
        </footer>
      </div>
    </PopoverPanel>
  );
}

function Marked({ title, ids }: Group) {
  return (
    <fieldset>
      <legend>{title}</legend>
      {ids.map((id, index) => (
        <button
          key={id}
          type="button"
          title="Take this mark back"
          aria-label={`Take mark ${index + 1} back`}
          onClick={() => removeMark(id)}
        >
          <img src={address.preview({ id })} alt="" loading="lazy" />
          <Icon name="close" />
        </button>
      ))}
    </fieldset>
  );
}
