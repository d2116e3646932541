/** Everyone else is drawn a little in the past, between two positions that have both arrived. */
import { between, Drift, distance, plus, SNAP_UNITS } from "./drift.js";
import type { Entity, Position } from "./protocol.js";

const KEPT_MS = 800;
const JITTER_WINDOW_MS = 3000;
const MAX_JITTER_MS = 400;
/** The playback clock runs at most this much fast or slow while it adapts. */
const MAX_CLOCK_SKEW = 0.1;

interface Track {
  /** One for each tick, the newest last. */
  positions: Position[];
  drift: Drift;
}

export class Interpolation {
  private tracks = new Map<string, Track>();
  private tick = Number.NEGATIVE_INFINITY;
  /** For each recent snapshot, its time of arrival less its tick's time. */
  private latenessMs: number[] = [];
  private lag = { fromMs: 0, toMs: 0, sinceMs: 0 };

  constructor(private readonly tickMs: number) {}

  record(
    tick: number,
    entities: Iterable<Entity>,
    corrections: ReadonlyMap<string, Position>,
    nowMs: number,
    wasHeld = false,
  ): void {
    const isUnbroken = tick === this.tick + 1;
    this.tick = tick;
    // When a snapshot came that the server held back says nothing of the way's delay.
    if (!wasHeld) this.adaptClock(isUnbroken, nowMs);

    const old = this.tracks;
    this.tracks = new Map();
    for (const { id, position } of entities) {
      const track = (isUnbroken && old.get(id)) || { positions: [], drift: new Drift() };
      const correction = corrections.get(id);
      if (correction) {
        track.positions = track.positions.map((past) => plus(past, correction));
        track.drift.add({ x: -correction.x, y: -correction.y }, nowMs);
      }
      const last = track.positions.at(-1);
      if (last && distance(last, position) > SNAP_UNITS) track.positions = [];
      if (track.positions.push(position) > KEPT_MS / this.tickMs) track.positions.shift();
      this.tracks.set(id, track);
    }
  }

  /** With its fraction. */
  shownTick(nowMs: number): number {
    return Math.min((nowMs - this.lagMs(nowMs)) / this.tickMs - 1, this.tick);
  }

  position(id: string, nowMs: number): Position | undefined {
    const track = this.tracks.get(id);
    if (!track) return undefined;
    const newest = track.positions.length - 1;
    const place = Math.max(newest - (this.tick - this.shownTick(nowMs)), 0);
    const from = track.positions[Math.floor(place)];
    const to = track.positions[Math.ceil(place)];
    return from && to && plus(between(from, to, place % 1), track.drift.at(nowMs));
  }

  /** Plays back as late as the latest recent snapshot came, so that jitter leaves no gaps. */
  private adaptClock(isUnbroken: boolean, nowMs: number): void {
    if (!isUnbroken) this.latenessMs = [];
    const lateness = nowMs - this.tick * this.tickMs;
    if (this.latenessMs.push(lateness) > JITTER_WINDOW_MS / this.tickMs) this.latenessMs.shift();
    const toMs = Math.min(
      Math.max(...this.latenessMs),
      Math.min(...this.latenessMs) + MAX_JITTER_MS,
    );
    const current = this.lagMs(nowMs);
    const isClose = isUnbroken && Math.abs(toMs - current) <= MAX_JITTER_MS;
    this.lag = { fromMs: isClose ? current : toMs, toMs, sinceMs: nowMs };
  }

  private lagMs(nowMs: number): number {
    const { fromMs, toMs, sinceMs } = this.lag;
    const most = Math.max(nowMs - sinceMs, 0) * MAX_CLOCK_SKEW;
    return fromMs + Math.min(Math.max(toMs - fromMs, -most), most);
  }
}
