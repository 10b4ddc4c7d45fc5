import { useState } from "preact/hooks";
import { useTask } from "../api/task";
import { Confirm } from "../ui/Confirm";
import { Fold } from "../ui/Fold";
import { capitalised } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { Failure } from "../ui/messages";
import { Avatar } from "./Avatar";
import { account as own } from "./account";
import { Form, NameInput, PasswordInput } from "./Form";
import { type Account, accountApi, type Role } from "./requests";

const ROLES: Role[] = ["editor", "guest", "archivist"]; // a new account starts with the first

const roleOptions = () =>
  ROLES.map((role) => (
    <option key={role} value={role}>
      {capitalised(role)}
    </option>
  ));

interface Props {
  onChanged: () => Promise<void>;
}

export function People({ accounts, onChanged }: Props & { accounts: Account[] }) {
  const add = (typed: (name: string) => string) =>
    accountApi.add(typed("name"), typed("new"), typed("role") as Role).then(onChanged);
  return (
    <section>
      <h3>Accounts</h3>
      <p class="muted">
        Guests search what is published. Editors see, describe and export all that is not
        restricted. Archivists do everything.
      </p>
      <ul>
        {accounts.map((account) => (
          <Person key={account.id} account={account} onChanged={onChanged} />
        ))}
      </ul>
      <Fold title="Add an account">
        <Form verb="Add" work={add}>
          <NameInput />
          <PasswordInput label="Password" isNew />
          <label class="role-choice">
            Role
            <select class="field" name="role">
              {roleOptions()}{" "}
            </select>
          </label>
        </Form>
      </Fold>
    </section>
  );
}

/** One's own account is changed by another archivist, so that no slip locks anybody out. */
function Person({ account, onChanged }: Props & { account: Account }) {
  const [asked, setAsked] = useState<"password" | "removal" | null>(null);
  const changing = useTask();
  const { id, name } = account;
  const setRole = (role: Role) =>
    changing.run(() => accountApi.change(account, { role }).then(onChanged));
  const setPassword = (typed: (name: string) => string) =>
    accountApi.change(account, { password: typed("new") }).then(() => setAsked(null));
  return (
    <li class="access-row">
      <Avatar name={name} />
      <div>
        <b>{name}</b>
      </div>
      {id === own.value?.id ? (
        <span class="muted">Archivist (you)</span>
      ) : (
        <>
          <select
            class="field"
            aria-label={`Role of ${name}`}
            value={account.role}
            onChange={({ currentTarget }) => setRole(currentTarget.value as Role)}
          >
            {roleOptions()}{" "}
          </select>
          <IconButton
            icon="key"
            label={`Give ${name} a new password`}
            onClick={() => setAsked(asked === "password" ? null : "password")}
          />
          <IconButton icon="bin" label={`Remove ${name}`} onClick={() => setAsked("removal")} />
        </>
      )}
      {asked === "password" && (
        <Form verb="Set" work={setPassword}>
          <PasswordInput label={`New password for ${name}`} isNew />
        </Form>
      )}
      {asked === "removal" && (
        <Confirm
          verb="Remove the account"
          work={() => accountApi.remove(account).then(onChanged)}
          onClose={() => setAsked(null)}
        >
          {name} is signed out, and their tokens stop working. What they wrote stays.
        </Confirm>
      )}
      <Failure of={changing} />
    </li>
  );
}
