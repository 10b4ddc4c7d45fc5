import "./accounts.css";
import { useEffect, useState } from "preact/hooks";
import { useTask } from "../api/task";
import { closeSheet, openSheet } from "../collecting/overlays";
import { Icon } from "../ui/Icon";
import { Sheet } from "../ui/Modal";
import { Failure } from "../ui/messages";
import { account, whileSwitching } from "./account";
import { Form, NameInput, PasswordInput } from "./Form";
import { People } from "./People";
import { Published } from "./Published";
import { Restricted } from "./Restricted";
import { type Account, accessApi, accountApi, type Rules, sessionApi } from "./requests";

const REOPEN_KEY = "findsight reopen access";

/** The way in from the library's settings, which is the only one until there are accounts. */
export function AccessSection() {
  return (
    <section class="access-opener">
      <h3>Accounts</h3>
      <p class="muted">Let others search or edit, keep collections private, and publish some.</p>
      <button type="button" class="button outlined" onClick={() => openSheet(<AccessDialog />)}>
        <Icon name="lock" />
        Accounts and access
      </button>
    </section>
  );
}

/** The first account makes the page start again, and its owner goes on where they were. */
export function reopenAccess(): void {
  try {
    if (sessionStorage.getItem(REOPEN_KEY) && account.value?.id) openSheet(<AccessDialog />);
    sessionStorage.removeItem(REOPEN_KEY);
  } catch {}
}

export function AccessDialog() {
  return (
    <Sheet label="Accounts and access" class="access" onClose={closeSheet}>
      {account.value ? <Settings /> : <FirstAccount />}
    </Sheet>
  );
}

function FirstAccount() {
  async function create(typed: (name: string) => string) {
    await whileSwitching(async () => {
      await accountApi.add(typed("name"), typed("new"), "archivist");
      await sessionApi.signIn(typed("name"), typed("new"));
      sessionStorage.setItem(REOPEN_KEY, "yes");
    });
  }
  return (
    <section>
      <h3>Start with your own account</h3>
      <p class="muted">
        It makes you the archivist. From then on the page asks everybody to sign in, on this
        computer too, and shows visitors only what you publish.
      </p>
      <Form verb="Create my account" work={create}>
        <NameInput isOwn />
        <PasswordInput label="Password" isNew />
      </Form>
    </section>
  );
}

function Settings() {
  const [accounts, setAccounts] = useState<Account[]>([]);
  const [rules, setRules] = useState<Rules | null>(null);
  const loading = useTask();
  async function load() {
    const [people, current] = await Promise.all([accountApi.list(), accessApi.rules()]);
    setAccounts(people);
    setRules(current);
  }
  useEffect(() => void loading.run(load), []);
  if (!rules)
    return <section>{loading.error.value ? <Failure of={loading} /> : "Loading…"}</section>;
  return (
    <>
      <People accounts={accounts} onChanged={load} />
      <Restricted rules={rules} accounts={accounts} onRules={setRules} />
      <Published rules={rules} onRules={setRules} />
    </>
  );
}
