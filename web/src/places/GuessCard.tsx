import "./guess.css";
import { address } from "../api/client";
import { IconButton } from "../ui/IconButton";
import { Link } from "../ui/Link";
import { type Guess, inDegrees, likelihood } from "./position";

interface Props {
  guess: Guess;
  onConfirm: () => void;
  onReject: () => void;
}

const MOST_EVIDENCE = 3;

/** A guess with its evidence. It looks unlike a fact until someone has decided. */
export function GuessCard({ guess, onConfirm, onReject }: Props) {
  return (
    <div class="guess">
      <p title={`Confidence ${guess.confidence}`}>
        <span>
          <b>{likelihood(guess.confidence)}</b> {inDegrees(guess.point)}
        </span>
        <span>
          {guess.reason}
          {guess.evidence.slice(0, MOST_EVIDENCE).map((item) => (
            <Link key={item.id} to={{ view: item.id }}>
              <img src={address.preview(item)} alt="A geotagged one" loading="lazy" />
            </Link>
          ))}
        </span>
      </p>
      <IconButton icon="check" label="Confirm this place" onClick={onConfirm} />
      <IconButton icon="close" label="Reject this place" onClick={onReject} />
    </div>
  );
}
