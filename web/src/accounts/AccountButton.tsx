import "./accounts.css";
import { setSelection } from "../collecting/selection";
import { openTab } from "../library/tabs";
import { capitalised } from "../ui/format";
import { Icon, type IconName } from "../ui/Icon";
import { openSheet, sayFailure } from "../ui/overlays";
import { PopoverPanel } from "../ui/Popover";
import { Avatar } from "./Avatar";
import { account, isVisitor, may, whileSwitching } from "./account";
import { OwnAccount } from "./OwnAccount";
import { sessionApi } from "./requests";
import { SignInButton } from "./SignIn";

const MENU = "account-menu";

export function AccountButton() {
  if (!account.value) return null;
  if (isVisitor.value) return <SignInButton class="shrinks" />;
  const { name, role } = account.value;
  return (
    <>
      <button
        type="button"
        class="button round"
        aria-label={`Account: ${name}`}
        title={name}
        popovertarget={MENU}
      >
        <Avatar name={name} />
      </button>
      <PopoverPanel id={MENU} title={name}>
        <p class="muted">{capitalised(role)}</p>
        {may.value.manage && <Entry icon="lock" label="Accounts and access" run={openAccess} />}
        <Entry icon="account" label="Password and tokens" run={() => openSheet(<OwnAccount />)} />
        <Entry icon="back" label="Sign out" run={() => signOut().catch(sayFailure)} />
      </PopoverPanel>
    </>
  );
}

function openAccess(): void {
  openTab.value = "Access";
}

function Entry({ icon, label, run }: { icon: IconName; label: string; run: () => void }) {
  return (
    <button
      type="button"
      class="button"
      popovertarget={MENU}
      popovertargetaction="hide"
      onClick={run}
    >
      <Icon name={icon} />
      {label}
    </button>
  );
}

/** The address and the selection may tell of pictures that the next person must not know. */
function signOut(): Promise<void> {
  setSelection([]);
  return whileSwitching(sessionApi.signOut, "/");
}
