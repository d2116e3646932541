/** The operator's console. The page is public, and all that it shows needs the admin token. */
import { fetchConfig } from "@truetick/sdk";
import { byId, setText } from "../dom.js";
import { isSignedIn, signIn, signOut } from "./api.js";
import { messageOf } from "./asking.js";
import { Console } from "./console.js";
import type { ZoneView } from "./map.js";

declare global {
  interface Window {
    /** For tests, and for the curious. */
    truetickConsole: ZoneView;
  }
}

async function open(): Promise<void> {
  const { startZone } = await fetchConfig(location.origin);
  window.truetickConsole ??= new Console(startZone).view;
  byId<HTMLFormElement>("sign-in").reset();
  byId("curtain").hidden = true;
}

const explain = (cause: unknown) => setText(byId("sign-in-problem"), messageOf(cause));

byId("sign-out").onclick = signOut;
byId("sign-in").onsubmit = (event) => {
  event.preventDefault();
  const typed = (id: string) => byId<HTMLInputElement>(id).value.trim();
  signIn(typed("token"), typed("moderator")).then(open).catch(explain);
};
if (isSignedIn()) open().catch(explain);
else byId("token").focus();
