import "./shuffle.css";
import { go, isShuffled, route } from "../state/route";
import { Icon } from "../ui/Icon";

const SEEDS = 1_000_000;

/** Each press deals again. The seed is in the address, so paging and links keep the order. */
export function Shuffle() {
  const isOn = isShuffled(route.value.sort);
  return (
    <button
      type="button"
      class="button round shuffle"
      aria-label="Shuffle"
      title={isOn ? "Shuffle again" : "Shuffle, for a random sample"}
      aria-pressed={isOn}
      onClick={() => go({ sort: `random:${Math.floor(Math.random() * SEEDS)}` })}
    >
      <Icon name="shuffle" />
    </button>
  );
}
