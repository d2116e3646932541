/** Whom this tab plays. Each tab has its own, so a second tab is a second player. */

const TOKEN_KEY = "truetick.token";
const USERNAME_KEY = "truetick.username";

/** A browser may forbid it altogether. */
function tabStorage(): Storage | undefined {
  try {
    return sessionStorage;
  } catch {
    return undefined;
  }
}

export const keptToken = () => tabStorage()?.getItem(TOKEN_KEY) ?? undefined;
export const keptUsername = () => tabStorage()?.getItem(USERNAME_KEY) ?? undefined;
export const keepToken = (token: string) => tabStorage()?.setItem(TOKEN_KEY, token);

export function keepAccount(username: string, token: string): void {
  keepToken(token);
  tabStorage()?.setItem(USERNAME_KEY, username);
}

export function forgetCharacter(): void {
  for (const key of [TOKEN_KEY, USERNAME_KEY]) tabStorage()?.removeItem(key);
}
