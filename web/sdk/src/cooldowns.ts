import type { Confirmation } from "./protocol.js";

/**
 * Estimates that err late: they count from when a snapshot arrived, which is after its tick, and
 * never run more than one tick past the last snapshot.
 */
export class Cooldowns {
  private readyTicks = new Map<string, number>();
  private readonly refusedUntilTicks = new Map<string, number>();
  /** By intent id, the cooldown that an unanswered intent would start. */
  private readonly expected = new Map<string, { id: string; ticks: number }>();
  private tick = 0;
  private tickArrivedMs = 0;

  constructor(private readonly tickMs: number) {}

  expect(intentId: string, id: string, ticks: number): void {
    this.expected.set(intentId, { id, ticks });
  }

  settle(intentId: string, confirmation: Partial<Confirmation>): void {
    const id = this.expected.get(intentId)?.id;
    this.expected.delete(intentId);
    const { serverTruth, cooldownRemainingTicks } = confirmation;
    if (id !== undefined && serverTruth && cooldownRemainingTicks !== undefined) {
      this.refusedUntilTicks.set(id, serverTruth.tickId + cooldownRemainingTicks);
    }
  }

  /** A portal's first snapshot may carry refusals that count in the old zone's ticks. */
  forgetRefusals(): void {
    this.refusedUntilTicks.clear();
  }

  sync(tick: number, readyTicks: Record<string, number>, nowMs: number): void {
    // Ticks belong to a zone, so after a jump the old ones may mean nothing.
    if (tick !== this.tick + 1) this.refusedUntilTicks.clear();
    this.readyTicks = new Map(Object.entries(readyTicks));
    this.tick = tick;
    this.tickArrivedMs = nowMs;
  }

  remainingMs(id: string, nowMs: number): number {
    const readyTick = Math.max(this.readyTicks.get(id) ?? 0, this.refusedUntilTicks.get(id) ?? 0);
    const passedMs = Math.min(Math.max(nowMs - this.tickArrivedMs, 0), this.tickMs);
    const known = (readyTick - this.tick) * this.tickMs - passedMs;
    if (known > 0) return known;
    const waiting = [...this.expected.values()].find((it) => it.id === id);
    return (waiting?.ticks ?? 0) * this.tickMs;
  }
}
