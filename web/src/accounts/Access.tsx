import "./accounts.css";
import { useEffect, useState } from "preact/hooks";
import { useTask } from "../api/task";
import { openTab } from "../library/tabs";
import { keepInTab, recallInTab } from "../state/session";
import { Failure } from "../ui/messages";
import { account, whileSwitching } from "./account";
import { Form, NameInput, PasswordInput } from "./Form";
import { People } from "./People";
import { Published } from "./Published";
import { Restricted } from "./Restricted";
import { type Account, accessApi, accountApi, type Rules, sessionApi } from "./requests";

const REOPEN_KEY = "findsight reopen access";

/** The first account makes the page start again, and its owner goes on where they were. */
export function reopenAccess(): void {
  if (!recallInTab(REOPEN_KEY)) return;
  if (account.value?.id) openTab.value = "Access";
  keepInTab(REOPEN_KEY, "");
}

export function Access() {
  return account.value ? <Settings /> : <FirstAccount />;
}

function FirstAccount() {
  async function create(typed: (name: string) => string) {
    await whileSwitching(async () => {
      await accountApi.add(typed("name"), typed("new"), "archivist");
      await sessionApi.signIn(typed("name"), typed("new"));
      keepInTab(REOPEN_KEY, "yes");
    });
  }
  return (
    <section>
      <h3>Start with your own account</h3>
      <p class="muted">
        With accounts, others can search or edit, and you can keep collections private or publish
        them. The first makes you the archivist. From then on the page asks everybody to sign in, on
        this computer too, and shows visitors only what you publish.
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
