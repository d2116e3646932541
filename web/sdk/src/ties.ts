/** The player's party, guild, invitations and block list, and the requests that await an answer. */
import type { Invitation, Society } from "./protocol.js";

/**
 * What became of a request about a party, a guild or a block. `reason` is a refusal's, an error's
 * code, `offline` (it was not sent) or `interrupted` (it may have run: the next `society` event tells).
 */
export interface Answer {
  success: boolean;
  reason?: string;
}

/** That a message went out, or why not. */
export type Sending = "sent" | "offline" | "malformed";

/** An answer is lost if it comes while the player is between zones. */
const ANSWER_WAIT_MS = 10_000;

export class Ties {
  society: Society = { invitations: [] };
  private toldAtMs = 0;
  private count = 0;
  private readonly pending = new Map<string, (answer: Answer) => void>();

  get invitations(): Invitation[] {
    const ageMs = performance.now() - this.toldAtMs;
    return this.society.invitations.filter(({ expiresInMs }) => ageMs < expiresInMs);
  }

  get isEmpty(): boolean {
    const { party, guild, invitations, blocked } = this.society;
    return !party && !guild && !blocked && invitations.length === 0;
  }

  learn(society: Society): void {
    this.society = society;
    this.toldAtMs = performance.now();
  }

  learnPresence(playerId: string, isOnline: boolean): void {
    const others = this.society.online?.filter((id) => id !== playerId) ?? [];
    this.society = { ...this.society, online: isOnline ? [...others, playerId] : others };
  }

  request(send: (id: string) => Sending): Promise<Answer> {
    const id = `social-${++this.count}`;
    const sending = send(id);
    if (sending !== "sent") return Promise.resolve({ success: false, reason: sending });
    return new Promise((resolve) => {
      const timer = setTimeout(() => this.settle(id, "interrupted"), ANSWER_WAIT_MS);
      this.pending.set(id, (answer) => {
        clearTimeout(timer);
        resolve(answer);
      });
    });
  }

  /** Without a reason, it succeeded. */
  settle(id: string, reason?: string): void {
    this.pending.get(id)?.(reason ? { success: false, reason } : { success: true });
    this.pending.delete(id);
  }

  interrupt(): void {
    for (const id of this.pending.keys()) this.settle(id, "interrupted");
  }
}
