/** One connection that keeps every binary message, and sends just what a story tells it to. */
import { once } from "node:events";
import WebSocket from "ws";
import { BinaryCodec } from "../../sdk/src/codec/binary.js";
import type { ClientMessage, Entity } from "../../sdk/src/protocol.js";
import { View } from "../../sdk/src/view.js";

const WAIT_LIMIT_MS = 20_000;

export class Player {
  /** In base64. */
  readonly frames: string[] = [];
  readonly zoneIds = new Set<string>();
  /** It does not walk relayed entities: stories read only ids from it. */
  readonly view = new View();
  private readonly codec = new BinaryCodec();
  private readonly socket: WebSocket;
  private readonly confirmed = new Set<string>();
  private ticks = 0;
  private intents = 0;

  constructor(serverUrl: string, query: Record<string, string>) {
    const search = new URLSearchParams({ v: "2", codec: "binary", client: "story", ...query });
    this.socket = new WebSocket(`${serverUrl.replace("http", "ws")}/ws?${search}`);
    this.socket.on("message", (bytes: Buffer) => this.receive(bytes));
  }

  find(isWanted: (entity: Entity) => boolean): string {
    const found = [...this.view.entities.values()].find(isWanted);
    if (!found) throw new Error(`nothing in view fits ${isWanted}`);
    return found.id;
  }

  send(message: object): void {
    this.socket.send(this.codec.encode(message as ClientMessage));
  }

  /** Waits for its confirmation, and gives its id. */
  async act(action: string, data: object, clientIntentId = `i${++this.intents}`): Promise<string> {
    this.confirmed.delete(clientIntentId);
    this.send({ type: "intent", clientIntentId, payload: { action, data } });
    await this.until(() => this.confirmed.has(clientIntentId));
    return clientIntentId;
  }

  async until(isDone: () => boolean): Promise<void> {
    const signal = AbortSignal.timeout(WAIT_LIMIT_MS);
    while (!isDone()) await once(this.socket, "message", { signal });
  }

  /** Counts ticks, so that a busy machine records the same story. */
  wait(seconds: number): Promise<void> {
    const end = this.ticks + Math.ceil(seconds * this.view.tickRate);
    return this.until(() => this.ticks >= end);
  }

  close(): void {
    this.socket.removeAllListeners("message").close();
  }

  private receive(bytes: Buffer): void {
    this.frames.push(bytes.toString("base64"));
    for (const message of this.codec.decode(bytes)) {
      if (message.type !== "snapshot") continue;
      this.ticks += 1;
      this.view.fold(message, { isRelay: false, walls: undefined });
      this.zoneIds.add(this.view.zoneId);
      for (const it of message.payload.confirmations ?? []) this.confirmed.add(it.clientIntentId);
    }
  }
}
