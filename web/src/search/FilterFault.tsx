import type { ApiError } from "../api/client";
import { sentence } from "../ui/format";

interface Props {
  where: string;
  error: ApiError;
  onCorrect: (where: string) => void;
}

/** The filter with its faulty word marked, what is wrong, and the correction if there is one. */
export function FilterFault({ where, error, onCorrect }: Props) {
  const before = [...where].slice(0, error.position ?? 0).join("");
  const [, fault, after] = /^([^\s:<>=()]+|.?)(.*)$/su.exec(where.slice(before.length)) ?? [];
  const [problem = "", correction] = error.message
    .replace(/^filter, character \d+: /, "")
    .split(/; did you mean (\w+)\?$/);
  return (
    <div class="filter-fault" role="alert">
      <code>
        {before}
        <mark>{fault || " "}</mark>
        {after}
      </code>
      <p>
        {sentence(problem)}{" "}
        {correction && (
          <button type="button" class="link" onClick={() => onCorrect(before + correction + after)}>
            Did you mean {correction}?
          </button>
        )}
      </p>
    </div>
  );
}
