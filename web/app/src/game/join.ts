import { ConnectionError, connect, type Game } from "@truetick/sdk";

const TOKEN_KEY = "truetick.token";
const BAD_TOKEN = 4003;
const FIRST_NAMES = "Ada Bram Cora Dane Elin Finn Gwen Hale Iris Joss Kit Lark Mira Nico Orla Pip";
const LAST_NAMES = "Ash Birch Brook Dale Fern Flint Frost Hawk Marsh Moss Reed Stone Thorn Wren";

function randomName(): string {
  const pick = (names: string[]) => names[Math.floor(Math.random() * names.length)];
  return `${pick(FIRST_NAMES.split(" "))} ${pick(LAST_NAMES.split(" "))}`;
}

/** Each tab has its own, so a second tab is a second player. A browser may forbid it altogether. */
function tabStorage(): Storage | undefined {
  try {
    return sessionStorage;
  } catch {
    return undefined;
  }
}

export function forgetCharacter(): void {
  tabStorage()?.removeItem(TOKEN_KEY);
}

/** Plays this tab's character, or a new guest if it has none that the server knows. */
export async function join(): Promise<Game> {
  const query = new URLSearchParams(location.search);
  const token = tabStorage()?.getItem(TOKEN_KEY) ?? undefined;
  try {
    const game = await connect(location.origin, {
      token,
      name: query.get("name") || randomName(),
      codec: query.get("codec") === "json" ? "json" : "binary",
      sync: query.get("sync") === "relay" ? "relay" : "snapshot",
    });
    const keepToken = () => tabStorage()?.setItem(TOKEN_KEY, game.token);
    keepToken();
    game.on("status", (status) => status === "online" && keepToken());
    return game;
  } catch (error) {
    if (!token || !(error instanceof ConnectionError) || error.code !== BAD_TOKEN) throw error;
    forgetCharacter();
    return join();
  }
}
