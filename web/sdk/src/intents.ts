import type { Action, Confirmation, ServerTruth } from "./protocol.js";

/**
 * An intent's confirmation. Without `serverTruth` there is none, and `reason` is an error's code,
 * `superseded` (a move made offline, replaced by a newer one) or `closed` (its fate is unknown).
 */
export type Outcome = Omit<Confirmation, "serverTruth"> & { serverTruth?: ServerTruth };

export interface PendingIntent {
  id: string;
  action: Action;
  /** Where it was meant, so that it fails rather than runs in another zone. */
  zoneId: string | undefined;
  sendings: number;
  /** The next heartbeat sends it once more. */
  isDue: boolean;
  resolve(outcome: Outcome): void;
}

/** The server's burst, and within the 64 intents that it recognises when they are sent again. */
const MAX_PENDING = 60;

/** Intents that have no answer yet, oldest first. */
export class Intents {
  private readonly pending = new Map<string, PendingIntent>();
  private count = 0;

  get isFull(): boolean {
    return this.pending.size >= MAX_PENDING;
  }

  add(action: Action, zoneId: string | undefined): [PendingIntent, Promise<Outcome>] {
    const id = (++this.count).toString(36);
    const intent: PendingIntent = { id, action, zoneId, sendings: 0, isDue: false, resolve() {} };
    const outcome = new Promise<Outcome>((resolve) => {
      intent.resolve = resolve;
    });
    this.pending.set(id, intent);
    return [intent, outcome];
  }

  take(id: string): PendingIntent | undefined {
    const intent = this.pending.get(id);
    this.pending.delete(id);
    return intent;
  }

  /** A limit says nothing of an earlier sending, so such an intent is kept. False for any other. */
  postpone(id: string): boolean {
    const intent = this.pending.get(id);
    if (!intent || intent.sendings < 2 || intent.action.action === "move") return false;
    intent.isDue = true;
    return true;
  }

  all(): PendingIntent[] {
    return [...this.pending.values()];
  }
}
