import { HOME } from "../state/route";
import { Icon } from "../ui/Icon";
import { Link } from "../ui/Link";

export function FindSimilar({ id }: { id: number }) {
  return (
    <Link
      class="button"
      title="Start a new search from this picture"
      to={{ ...HOME, examples: [{ type: "item", id }] }}
    >
      <Icon name="search" />
      Find similar
    </Link>
  );
}
