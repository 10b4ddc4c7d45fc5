import { address } from "../api/client";
import type { Example } from "../state/route";

/** The picture of an example's chip. */
export function ExampleThumb({ example }: { example: Example }) {
  return <img class="emblem" src={address.example(example)} alt="" />;
}
