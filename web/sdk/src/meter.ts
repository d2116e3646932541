import { bytesIn } from "./codec/codec.js";

export interface NetworkStats {
  /** The least of the last ten pings, less the time that the server held them. */
  roundTripMs: number | undefined;
  /** Received, before WebSocket framing. */
  bytesPerSecond: number;
  /** The most that a snapshot moved the player's predicted position in the last second, in units. */
  predictionError: number;
  /** How many snapshots had a `viewHash`, and how many times the view was wrong. */
  hashesChecked: number;
  desyncs: number;
}

const KEPT_PINGS = 10;

export class Meter {
  readonly stats: NetworkStats = {
    roundTripMs: undefined,
    bytesPerSecond: 0,
    predictionError: 0,
    hashesChecked: 0,
    desyncs: 0,
  };
  private roundTripsMs: number[] = [];
  private bytes = 0;
  private worstError = 0;
  private periodBeganMs = performance.now();

  countFrame(frame: string | Uint8Array): void {
    this.bytes += bytesIn(frame);
  }

  countError(units: number): void {
    this.worstError = Math.max(this.worstError, units);
  }

  countRoundTrip(ms: number): void {
    this.roundTripsMs = [...this.roundTripsMs, Math.max(ms, 0)].slice(-KEPT_PINGS);
    this.stats.roundTripMs = Math.min(...this.roundTripsMs);
  }

  endPeriod(nowMs: number): void {
    this.stats.bytesPerSecond = (this.bytes * 1000) / Math.max(nowMs - this.periodBeganMs, 1);
    this.stats.predictionError = this.worstError;
    this.bytes = this.worstError = 0;
    this.periodBeganMs = nowMs;
  }
}
