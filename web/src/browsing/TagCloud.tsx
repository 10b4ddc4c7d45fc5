import { Section, useShortList } from "../facets/Section";
import { found } from "../state/results";
import { counted } from "../ui/format";
import { isChosen, toggleFilter } from "./filters";

const SHORT_CLOUD = 14;

/** The commonest tags of the matches, by name. The more matches have one, the larger it is. */
export function TagCloud() {
  const tags = found.value?.facets.tag ?? [];
  const [shown, more] = useShortList(tags, SHORT_CLOUD);
  if (!tags.length) return null;
  const sizes = shown.map(({ count }) => Math.log(count));
  const [least, most] = [Math.min(...sizes), Math.max(...sizes)];
  return (
    <Section title="Tags">
      <div class="tag-cloud">
        {shown
          .toSorted((a, b) => a.value.localeCompare(b.value))
          .map(({ value, count, where }) => (
            <button
              key={where}
              type="button"
              class="clipped"
              title={counted(count, "picture")}
              style={{ "--weight": (Math.log(count) - least) / (most - least || 1) }}
              aria-pressed={isChosen(where)}
              onClick={() => toggleFilter(where)}
            >
              {value}
            </button>
          ))}
      </div>
      {more}
    </Section>
  );
}
