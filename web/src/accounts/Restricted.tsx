import { useState } from "preact/hooks";
import { Confirm } from "../ui/Confirm";
import { counted } from "../ui/format";
import { CollectionChoice, CollectionName } from "./collections";
import { type Account, accessApi, type Restriction, type Rules } from "./requests";
import { Ticks } from "./Ticks";

interface Props {
  accounts: Account[];
  onRules: (rules: Rules) => void;
}

export function Restricted({ rules, ...rest }: Props & { rules: Rules }) {
  return (
    <section>
      <h3>Restricted</h3>
      <p class="muted">
        Only archivists and the accounts that you tick can find these, even where they are
        published.
      </p>
      <ul>
        {rules.restricted.map((restriction) => (
          <Row key={restriction.id} restriction={restriction} {...rest} />
        ))}
      </ul>
      <CollectionChoice
        label="Restrict a collection"
        taken={rules.restricted}
        onChoose={(collection) => accessApi.restrict(collection, []).then(rest.onRules)}
      />
    </section>
  );
}

function Row({ restriction, accounts, onRules }: Props & { restriction: Restriction }) {
  const [asked, setAsked] = useState<"unrestrict" | "release" | null>(null);
  const { name, moved_out, accounts: admitted } = restriction;
  const others = accounts.filter((one) => one.role !== "archivist" || admitted.includes(one.name));
  return (
    <li class="access-row">
      <CollectionName of={restriction} />
      <button
        type="button"
        class="button"
        aria-label={`Lift the restriction of ${name}`}
        onClick={() => setAsked("unrestrict")}
      >
        Lift…
      </button>
      {others.length > 0 && (
        <Ticks
          legend="Also seen by"
          choices={others.map((one) => one.name)}
          ticked={admitted}
          save={(names) => accessApi.restrict(restriction, names).then(onRules)}
        />
      )}
      {moved_out > 0 && (
        <p class="muted">
          Moved out of it, and still restricted: {counted(moved_out, "item")}.{" "}
          <button type="button" class="link" onClick={() => setAsked("release")}>
            Release…
          </button>
        </p>
      )}
      {asked && (
        <Confirm
          verb={asked === "release" ? "Release" : "Lift the restriction"}
          work={() => accessApi[asked](restriction).then(onRules)}
          onClose={() => setAsked(null)}
        >
          Every editor will see {asked === "release" && "what has moved out of "}
          {name}, and so will guests where it is published.
        </Confirm>
      )}
    </li>
  );
}
