import { useEffect, useState } from "preact/hooks";
import { useTask } from "../api/task";
import { date, listed } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { Sheet } from "../ui/Modal";
import { Failure } from "../ui/messages";
import { closeSheet } from "../ui/overlays";
import { may } from "./account";
import { Form, PasswordInput } from "./Form";
import { sessionApi, type Token, tokenApi } from "./requests";

export function OwnAccount() {
  const [isChanged, setChanged] = useState(false);
  async function change(typed: (name: string) => string) {
    setChanged(false);
    await sessionApi.setPassword(typed("current"), typed("new"));
    setChanged(true);
  }
  return (
    <Sheet label="Password and tokens" class="access" onClose={closeSheet}>
      <section>
        <h3>Password</h3>
        <Form verb="Change" work={change}>
          <PasswordInput label="Current password" />
          <PasswordInput label="New password" isNew />
        </Form>
        <p class="muted" role="status">
          {isChanged && "It is changed, and your other browsers are signed out."}
        </p>
      </section>
      <Tokens />
    </Sheet>
  );
}

function Tokens() {
  const [tokens, setTokens] = useState<Token[]>([]);
  const [fresh, setFresh] = useState<Token | null>(null);
  const working = useTask();
  const load = () => tokenApi.list().then(setTokens);
  useEffect(() => void working.run(load), []);
  return (
    <section>
      <h3>API tokens</h3>
      <p class="muted">A program that has one can do all that its account can.</p>
      <ul>
        {tokens.map((token) => (
          <li key={token.id} class="access-row">
            <div>
              <b>{token.label}</b>
              <p class="muted">
                {listed(may.value.manage && token.account, date(token.created.slice(0, 10)))}
              </p>
            </div>
            <IconButton
              icon="bin"
              label={`Revoke ${token.label}`}
              onClick={() => working.run(() => tokenApi.revoke(token).then(load))}
            />
            {fresh?.id === token.id && <Secret of={fresh} />}
          </li>
        ))}
      </ul>
      <Failure of={working} />
      <Form
        verb="Create a token"
        work={(typed) => tokenApi.create(typed("label")).then(setFresh).then(load)}
      >
        <label>
          What is it for?
          <input class="field" name="label" required maxLength={200} autocomplete="off" />
        </label>
      </Form>
    </section>
  );
}

function Secret({ of: { secret } }: { of: Token }) {
  return (
    <label class="token-secret">
      Copy it now, since it is not shown again
      <input
        class="field"
        readOnly
        value={secret ?? ""}
        onFocus={({ currentTarget }) => currentTarget.select()}
      />
    </label>
  );
}
