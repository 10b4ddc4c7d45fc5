import { Icon } from "../ui/Icon";
import { Sheet } from "../ui/Modal";
import { Placeholder } from "../ui/messages";
import { closeSheet, openSheet } from "../ui/overlays";
import { isVisitor, may, whileSwitching } from "./account";
import { Form, NameInput, PasswordInput } from "./Form";
import { sessionApi } from "./requests";

export function SignInButton({ class: extra }: { class: string }) {
  return (
    <button type="button" class={`button ${extra}`} onClick={() => openSheet(<SignIn />)}>
      <Icon name="account" />
      <span>Sign in</span>
    </button>
  );
}

function SignIn() {
  const signIn = (typed: (name: string) => string) =>
    whileSwitching(() => sessionApi.signIn(typed("name"), typed("current")));
  return (
    <Sheet label="Sign in" class="sign-in" onClose={closeSheet}>
      <Form verb="Sign in" work={signIn}>
        <NameInput isOwn />
        <PasswordInput label="Password" />
      </Form>
      <p class="muted">An archivist can give you an account, or a new password.</p>
    </Sheet>
  );
}

/** In the place of pictures, for those who cannot add any. */
export function NothingToSee() {
  const title = may.value.edit ? "No pictures yet" : "Nothing is published yet";
  return (
    <Placeholder icon="lock" title={title}>
      <p>
        {isVisitor.value
          ? "Sign in to see this collection."
          : "An archivist decides which pictures you see here."}
      </p>
      {isVisitor.value && <SignInButton class="primary" />}
    </Placeholder>
  );
}

/** In the place of a tool that a link has led a guest to. */
export function ForEditors() {
  return (
    <main>
      <Placeholder icon="lock" title="This tool is for editors">
        <p>Choose one of the views above{isVisitor.value && ", or sign in"}.</p>
        {isVisitor.value && <SignInButton class="primary" />}
      </Placeholder>
    </main>
  );
}
