/** The browser's storage, which it may forbid, or which may be full. */

class Store {
  constructor(private readonly storage: () => Storage) {}

  get(key: string): string | undefined {
    try {
      return this.storage().getItem(`truetick.${key}`) ?? undefined;
    } catch {
      return undefined;
    }
  }

  /** Undefined removes it. False when the browser refuses. */
  set(key: string, value: string | undefined): boolean {
    try {
      if (value === undefined) this.storage().removeItem(`truetick.${key}`);
      else this.storage().setItem(`truetick.${key}`, value);
      return true;
    } catch {
      return false;
    }
  }
}

/** Lasts through reloads, until the tab is closed. */
export const tabStore = new Store(() => sessionStorage);
/** Shared by all tabs, and outlasts them. */
export const browserStore = new Store(() => localStorage);

/** One of a character's settings in this browser. */
export class Preference {
  private readonly key: string;
  private current: string | undefined;

  constructor(playerId: string, name: string) {
    this.key = `${playerId}.${name}`;
    this.current = browserStore.get(this.key);
  }

  get value(): string | undefined {
    return this.current;
  }

  set value(value: string | undefined) {
    if (value !== this.current) browserStore.set(this.key, value);
    this.current = value;
  }
}
