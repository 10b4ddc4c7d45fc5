import "./video.css";
import type { Hit } from "../api/types";
import { go, route } from "../state/route";
import { Icon } from "../ui/Icon";

/** Offered where some hits are parts of a video or a document. */
export function Grouping({ hits }: { hits: Hit[] }) {
  const { group } = route.value;
  if (!group && !hits.some(({ kind }) => kind === "shot" || kind === "page")) return null;
  return (
    <button
      type="button"
      class="button round grouping"
      aria-label="One hit for each video or document"
      title="One hit for each video or document"
      aria-pressed={group}
      onClick={() => go({ group: !group })}
    >
      <Icon name="stack" />
    </button>
  );
}
