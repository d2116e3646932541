/** The dialog in which a player logs in, registers, changes the password or logs out. */
import { useLayoutEffect, useState } from "preact/hooks";
import { useModal } from "../../modal.js";
import { Button } from "../ui/button.js";
import { CloseButton } from "../ui/panel.js";
import { Tabs } from "../ui/tabs.js";
import { LogInForm, LogOutForm, PasswordForm, RegisterForm } from "./account-forms.js";
import { tabLogin } from "./characters.js";

interface Props {
  /** Absent when there is no game to go back to. */
  onClose?: () => void;
  onPlayAsGuest?: () => void;
  notice?: string;
  username?: string;
}

const TABS = ["I have an account", "New account"] as const;

export function AccountDialog({ onClose, onPlayAsGuest, notice, username }: Props) {
  const { dialog, close, attributes } = useModal(onClose);
  const [login] = useState(tabLogin);
  const [tab, setTab] = useState<(typeof TABS)[number]>(TABS[0]);
  useLayoutEffect(() => dialog.current?.querySelector("input")?.focus(), []);

  const advice = login
    ? "You are a guest, whom only this browser remembers. A new account keeps this character, to play anywhere."
    : "This world needs an account.";
  return (
    <dialog id="account" class="card" aria-label="Account" {...attributes}>
      <header>
        <h2>Account</h2>
        {onClose && <CloseButton onClick={close} />}
      </header>
      {login?.username ? (
        <>
          <p class="faint">Logged in as {login.username}.</p>
          <LogOutForm login={login} />
          <PasswordForm login={{ token: login.token, username: login.username }} />
        </>
      ) : (
        <>
          <p class="faint">{notice ?? advice}</p>
          <Tabs names={TABS} chosen={tab} onChoose={setTab} />
          {/* Both stay, with what was typed in them. */}
          <div hidden={tab !== "I have an account"}>
            <LogInForm username={username} />
          </div>
          <div hidden={tab !== "New account"}>
            <RegisterForm keepsGuest={login !== undefined} />
          </div>
          {onPlayAsGuest && <Button onClick={onPlayAsGuest}>Play as a guest</Button>}
        </>
      )}
    </dialog>
  );
}
