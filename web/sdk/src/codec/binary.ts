/** Turns binary frames into the same values that JSON would have carried, and back. */
import type {
  ClientMessage,
  DeltaPayload,
  Entity,
  FullPayload,
  Own,
  ServerMessage,
  Snapshot,
} from "../protocol.js";
import { toHundredths } from "../walk.js";
import { joinBytes, malformed, Reader, Writer } from "./bytes.js";
import { type Codec, jsonCodec } from "./codec.js";
import { ListV1 } from "./list-v1.js";
import { ListV2 } from "./list-v2.js";
import { readConfirmations, readEvent } from "./records.js";
import { CLIENT, MOVE_FLAG, PART, RECORD, SECTION, TICK_FLAG } from "./tables.js";

const MAX_PACKET_BYTES = 64 << 20;

/** A snapshot that is being read. */
type Draft = Omit<Snapshot, "payload"> & { payload: DeltaPayload };

/** Reads every version. */
export class BinaryCodec implements Codec {
  private parts: Uint8Array[] = [];
  private packetBytes = 0;
  private tick = 0;
  private hash = "";
  private listV1 = new ListV1();
  private listV2 = new ListV2();

  encode(message: ClientMessage): Uint8Array<ArrayBuffer> {
    if (message.type !== "intent" || message.payload.action !== "move") {
      const json = new TextEncoder().encode(JSON.stringify(message));
      return joinBytes([Uint8Array.of(CLIENT.JSON), json]);
    }
    const { clientIntentId, zoneId } = message;
    const { position, direction, from } = message.payload.data;
    const flag = (value: unknown, bit: number) => (value === undefined ? 0 : bit);
    const out = new Writer();
    out.bytes.push(
      CLIENT.MOVE,
      flag(clientIntentId, MOVE_FLAG.ID) |
        flag(direction, MOVE_FLAG.DIRECTION) |
        flag(from, MOVE_FLAG.FROM) |
        flag(zoneId, MOVE_FLAG.ZONE),
    );
    if (clientIntentId !== undefined) out.text(clientIntentId);
    out.point(toHundredths(position));
    if (direction !== undefined) out.varint(((Math.round(direction) % 360) + 360) % 360);
    if (from !== undefined) out.point(toHundredths(from));
    if (zoneId !== undefined) out.text(zoneId);
    return Uint8Array.from(out.bytes);
  }

  /** Gives nothing until the last part of a packet has come. */
  decode(frame: string | Uint8Array): ServerMessage[] {
    if (typeof frame === "string") return jsonCodec.decode(frame);
    if (frame.length === 0) malformed("it is empty");
    this.packetBytes += frame.length;
    if (this.packetBytes > MAX_PACKET_BYTES) malformed("the packet is too large");
    const isWhole = (frame[0] ?? 0) >= TICK_FLAG.TICK;
    this.parts.push(isWhole ? frame : frame.subarray(1));
    if (!isWhole && frame[0] !== PART.LAST) return [];

    const packet = new Reader(joinBytes(this.parts));
    this.parts = [];
    this.packetBytes = 0;
    const messages: ServerMessage[] = [];
    while (packet.hasMore) {
      const message = this.readRecord(packet.byte(), packet);
      if (message) messages.push(message);
    }
    return messages;
  }

  private readRecord(kind: number, packet: Reader): ServerMessage | undefined {
    if (kind >= TICK_FLAG.TICK) return this.readSnapshot(kind, packet);
    const body = packet.block();
    if (kind === RECORD.JSON) return body.json();
    if (kind === RECORD.SNAPSHOT_V1) {
      return this.complete(this.readHead(body.byte() | TICK_FLAG.WHOLE_HASHES, body), body);
    }
    const payload = readEvent(kind, body, this.tick);
    return payload && { type: "event", tickId: this.tick, payload };
  }

  private readSnapshot(flags: number, from: Reader): ServerMessage {
    const draft = this.readHead(flags, from);
    const block = (flag: number) => (flags & flag ? from.block() : new Reader(new Uint8Array()));
    this.listV2.read(block(TICK_FLAG.MOVES).bits(), block(TICK_FLAG.DETAILS), draft.payload.delta);
    if (flags & TICK_FLAG.CONFIRMATIONS) {
      draft.payload.confirmations = readConfirmations(from.block(), this.tick);
    }
    return this.complete(draft, block(TICK_FLAG.SECTIONS));
  }

  private readHead(flags: number, from: Reader): Draft {
    const hashBytes = flags & TICK_FLAG.WHOLE_HASHES ? 8 : 4;
    const stateHash = from.hash(hashBytes);
    const extras: Pick<Snapshot, "contentHash" | "zoneId" | "viewHash"> = {};
    if (flags & TICK_FLAG.FULL) {
      this.tick = from.varint();
      this.hash = from.hash(hashBytes);
      extras.contentHash = from.hash();
      extras.zoneId = from.text();
      this.listV1 = new ListV1();
      this.listV2 = new ListV2();
    }
    if (flags & TICK_FLAG.VIEW_HASH) extras.viewHash = from.hash();
    const previous = { previousTickId: this.tick, previousStateHash: this.hash };
    this.tick += 1;
    this.hash = stateHash;
    return {
      tickId: this.tick,
      stateHash,
      ...previous,
      ...extras,
      payload: { delta: {}, ...previous },
    };
  }

  private complete(draft: Draft, sections: Reader): ServerMessage {
    const { payload } = draft;
    while (sections.hasMore) {
      const [tag, block] = [sections.byte(), sections.block()];
      if (tag === SECTION.OWN) payload.delta.self = block.json();
      else if (tag === SECTION.WORLD) payload.delta.world = block.json();
      else if (tag === SECTION.TICK_RATE) draft.tickRate = block.varint();
      else if (tag === SECTION.POSITIONS) payload.positions = this.listV2.readPositions(block);
      else if (tag === SECTION.POSITIONS_V1) payload.positions = this.listV1.readPositions(block);
      else if (tag === SECTION.ENTITIES_V1) this.listV1.readOperations(block, payload.delta);
      else if (tag === SECTION.CONFIRMATIONS_V1)
        payload.confirmations = readConfirmations(block, this.tick);
    }
    return {
      type: "snapshot",
      ...draft,
      payload: draft.zoneId === undefined ? payload : asFull(payload),
    };
  }
}

/** A full snapshot is written as a delta from nothing, so its patches have every field. */
function asFull({ delta, confirmations = [] }: DeltaPayload): FullPayload {
  if (!delta.self || !delta.world) malformed("a full snapshot lacks self or world");
  return {
    players: Object.values(delta.players ?? {}) as Entity[],
    npcs: Object.values(delta.npcs ?? {}) as Entity[],
    objects: Object.values(delta.objects ?? {}) as Entity[],
    world: delta.world,
    self: delta.self as Own,
    confirmations,
  };
}
