import { Emitter } from "../emitter.js";
import {
  type ConnectionError,
  findWebSocket,
  Link,
  type ReconnectOptions,
  type Status,
  socketUrl,
} from "../link.js";
import {
  type District,
  type LifeFrame,
  type Need,
  type Person,
  readFrame,
  type TownCell,
} from "./frames.js";

export interface WatchOptions {
  /** For a server that keeps its Life stream private. */
  token?: string;
  reconnect?: ReconnectOptions;
}

export interface TownEvents {
  /** A frame has been applied. */
  update: [change: { isFull: boolean; people: readonly Person[]; cells: readonly TownCell[] }];
  status: [status: Status, cause?: ConnectionError];
}

/** About two minutes of deltas. Further behind, a fresh full state is cheaper. */
const MAX_WAITING_FRAMES = 256;
/** The stream has no pings of ours to answer, and a server may be set to send it slowly. */
const SILENCE_MS = 60_000;

/** Watches the Life stream at `url`, such as `ws://localhost:5050`. Resolves with the full state. */
export function watchTown(url: string | URL, options: WatchOptions = {}): Promise<Town> {
  return Town.watch(url, options);
}

/** The townsfolk, buildings and districts of a zone, kept up to date. */
export class Town extends Emitter<TownEvents> {
  /** In world hours. */
  time = 0;
  readonly people = new Map<string, Person>();
  /** By `x,y`. */
  readonly cells = new Map<string, TownCell>();
  readonly districts = new Map<number, District>();
  private readonly link: Link;
  /** Each connection has a queue of its own, so that an old one's frames are never applied. */
  private waiting: Uint8Array[] = [];

  private constructor(address: string | URL, options: WatchOptions, Socket: typeof WebSocket) {
    super();
    const url = socketUrl(address, "");
    if (options.token) url.searchParams.set("token", options.token);
    this.link = new Link(
      Socket,
      {
        address: () => ({ url, protocols: [] }),
        receive: (frame) => this.receive(frame),
        statusChanged: (status, cause) => {
          if (status !== "online") this.waiting = [];
          this.emit("status", status, cause);
        },
      },
      { silenceMs: SILENCE_MS, ...options.reconnect },
    );
  }

  static async watch(url: string | URL, options: WatchOptions): Promise<Town> {
    const town = new Town(url, options, await findWebSocket());
    return new Promise((resolve, reject) => {
      const stop = town.on("status", (status, cause) => {
        stop();
        if (status === "online") resolve(town);
        else reject(cause);
      });
      town.link.open();
    });
  }

  get status(): Status {
    return this.link.status;
  }

  /** A need's amount now. The stream gives it only when its owner does something. */
  amountOf(person: Person, need: Need): number {
    const amount = need.amount - need.decayRate * (this.time - person.updatedAt);
    return Math.min(Math.max(amount, 0), 100);
  }

  close(): void {
    this.link.close();
  }

  private receive(frame: string | Uint8Array): void {
    if (typeof frame === "string") return;
    if (this.waiting.length >= MAX_WAITING_FRAMES) throw new Error("too far behind the stream");
    if (this.waiting.push(frame) === 1) this.drain(this.waiting);
  }

  /** Decompression is asynchronous, and frames must be applied in order. */
  private async drain(queue: Uint8Array[]): Promise<void> {
    try {
      for (let next = queue[0]; next; next = queue[0]) {
        const frame = await readFrame(next);
        if (queue !== this.waiting) return;
        if (frame) this.apply(frame);
        queue.shift();
      }
    } catch (error) {
      if (queue !== this.waiting) return;
      this.waiting = [];
      this.link.reject(error);
    }
  }

  private apply({ isFull, time, people, removedIds, cells, districts }: LifeFrame): void {
    if (isFull) for (const held of [this.people, this.cells, this.districts]) held.clear();
    this.time = time;
    for (const person of people) this.people.set(person.id, person);
    for (const id of removedIds) this.people.delete(id);
    for (const cell of cells) this.cells.set(`${cell.position.x},${cell.position.y}`, cell);
    for (const district of districts) this.districts.set(district.id, district);
    if (isFull) {
      this.link.send("READY");
      this.link.markOnline();
    }
    this.emit("update", { isFull, people, cells });
  }
}
