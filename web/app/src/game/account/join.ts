/** Decides whom this tab plays, and connects. */
import { type ClientConfig, ConnectionError, connect, fetchConfig, type Game } from "@truetick/sdk";
import { tabStore } from "../storage.js";
import {
  forget,
  isJwt,
  type Login,
  remember,
  rememberedCharacters,
  setTabLogin,
  tabLogin,
} from "./characters.js";
import { claim, claimIfFree } from "./tab-claims.js";

export interface Arrival {
  /** Absent when the player must log in first. */
  game?: Game;
  logins: ClientConfig["logins"];
  /** What the player should know about who they are now. */
  notice?: string;
  /** The account whose session has ended. */
  username?: string;
}

export const BAD_TOKEN = 4003;
const FIRST_NAMES = "Ada Bram Cora Dane Elin Finn Gwen Hale Iris Joss Kit Lark Mira Nico Orla Pip";
const LAST_NAMES = "Ash Birch Brook Dale Fern Flint Frost Hawk Marsh Moss Reed Stone Thorn Wren";
const GUEST_ENDED =
  "Your last guest's session has ended. If you made an account for that character, log in under Account.";
const NOT_KEPT =
  "This browser cannot remember this guest. Without an account, the character is lost when the tab closes.";

const query = new URLSearchParams(location.search);

/** Loads the page again, which then shows the notice. */
export function rejoin(notice?: string): void {
  tabStore.set("notice", notice);
  location.reload();
}

export function rejoinAsNewGuest(): void {
  setTabLogin(undefined);
  tabStore.set("wantsNewGuest", "yes");
  rejoin();
}

/** Plays this tab's character, or else a remembered one that no tab plays, or else a new guest. */
export async function join(): Promise<Arrival> {
  takeTokenFromAddress();
  const { logins } = await fetchConfig(location.origin);
  const mayEnter = (login: Login) => logins.guests || login.username !== undefined || isJwt(login);
  let notice = takeOnce("notice");
  const wantsNewGuest = takeOnce("wantsNewGuest");
  for (;;) {
    const own = tabLogin();
    const { login = own, release } = own || wantsNewGuest ? {} : await claimRemembered();
    if (login ? !mayEnter(login) : !logins.guests) {
      if (!logins.accounts) throw new Error("this world is entered from its own site");
      // A guest from before guests were turned off can still be registered.
      setTabLogin(login);
      return { logins, notice };
    }
    try {
      const game = await enter(login);
      const releaseClaim = release ?? claim(game.player.id);
      game.on("status", (status) => status === "closed" && releaseClaim());
      return { game, logins, notice: keep(game, login?.username) ? notice : NOT_KEPT };
    } catch (error) {
      release?.();
      if (!login || !(error instanceof ConnectionError) || error.code !== BAD_TOKEN) throw error;
      forget(login);
      // A player of the game's own site must get a new token there, and is no guest.
      if (isJwt(login)) throw error;
      const { username } = login;
      if (username) return { logins, username, notice: "Your session has ended. Log in again." };
      notice = logins.accounts ? GUEST_ENDED : "Your last guest's session has ended.";
    }
  }
}

async function claimRemembered(): Promise<{ login?: Login; release?: () => void }> {
  const isAskedFor = ({ name }: { name: string }) => Number(name === query.get("name"));
  for (const login of rememberedCharacters().sort((a, b) => isAskedFor(b) - isAskedFor(a))) {
    const release = await claimIfFree(login.playerId);
    if (release) return { login, release };
  }
  return {};
}

function enter(login: Login | undefined): Promise<Game> {
  return connect(location.origin, {
    verbosity: "lean",
    token: login?.token,
    // Without a choice, a JWT's own claim names its player.
    name: query.get("name") || (login ? undefined : randomName()),
    codec: query.get("codec") === "json" ? "json" : "binary",
    sync: query.get("sync") === "relay" ? "relay" : "snapshot",
  });
}

/** False for a guest who will be lost with the tab. */
function keep({ token, player }: Game, username: string | undefined): boolean {
  const character = { token, username, playerId: player.id, name: player.name };
  setTabLogin(character);
  return isJwt(character) || remember(character) || username !== undefined;
}

function takeOnce(key: string): string | undefined {
  const value = tabStore.get(key);
  tabStore.set(key, undefined);
  return value;
}

/** A game's own site sends its player here with `#token=…`, which reaches no server's log. */
function takeTokenFromAddress(): void {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return;
  setTabLogin({ token });
  history.replaceState(null, "", location.pathname + location.search);
}

function randomName(): string {
  const pick = (names: string[]) => names[Math.floor(Math.random() * names.length)];
  return `${pick(FIRST_NAMES.split(" "))} ${pick(LAST_NAMES.split(" "))}`;
}
