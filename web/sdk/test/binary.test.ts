/** Frames that today's server never sends. Those that it does send are in live.test.ts. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { BinaryCodec } from "../src/codec/binary.js";
import { Reader } from "../src/codec/bytes.js";

const block = (tag: number, body: number[]) => [tag, body.length, ...body];
const json = (value: unknown) => [...Buffer.from(JSON.stringify(value))];
const HASH = [1, 0, 0, 0, 0, 0, 0, 0xab];
const delta = (...sections: number[]) =>
  Uint8Array.from([0, ...block(2, [0, ...HASH, ...sections])]);
const RESUMED = { type: "resumed", payload: { status: "matched" } };

test("a packet in parts gives its messages with the last part", () => {
  const codec = new BinaryCodec();
  const packet = block(1, json(RESUMED));
  assert.deepEqual(codec.decode(Uint8Array.from([1, ...packet.slice(0, 9)])), []);
  assert.deepEqual(codec.decode(Uint8Array.from([0, ...packet.slice(9)])), [RESUMED]);
});

test("unknown records, sections and fields are skipped", () => {
  const codec = new BinaryCodec();
  const records = Uint8Array.from([0, ...block(99, [1, 2, 3]), ...block(1, json(RESUMED))]);
  assert.deepEqual(codec.decode(records), [RESUMED]);

  const fields = [(30 << 2) | 3, 2, 9, 9, (7 << 2) | 1, 42];
  const enter = [125, (1 << 2) | 2, 7, 100, 3, 0, 0, fields.length, ...fields];
  const [message] = codec.decode(delta(...block(77, [5]), ...block(1, enter)));
  assert.ok(message?.type === "snapshot" && "delta" in message.payload);
  assert.equal(message.stateHash, "0xab00000000000001");
  assert.deepEqual(message.payload.delta, {
    npcs: { "npc-7": { id: "npc-7", position: { x: 0.5, y: -0.02 }, health: 42 } },
  });
});

test("a broken frame throws instead of giving half a message", () => {
  const broken = [
    new Uint8Array(),
    Uint8Array.of(0, 2, 50, 0),
    delta(...block(1, [122])),
    delta(...block(1, [121, 0xff, 0xff, 0xff, 0x7f])),
  ];
  for (const frame of broken) assert.throws(() => new BinaryCodec().decode(frame), /bad binary/);
});

test("numbers beyond 32 bits and texts that begin with a byte order mark survive", () => {
  assert.equal(new Reader(Uint8Array.of(0x81, 0x80, 0x80, 0x80, 0x80, 0x01)).varint(), 2 ** 35 + 1);
  assert.equal(new Reader(Uint8Array.of(4 << 2, 0xef, 0xbb, 0xbf, 0x41)).text(), "\ufeffA");
});

test("a move has the documented layout", () => {
  const data = { position: { x: 1, y: 0.02 }, direction: -90, from: { x: 0, y: 0.01 } };
  const payload = { action: "move", data } as const;
  const bytes = new BinaryCodec().encode({
    type: "intent",
    clientIntentId: "a",
    zoneId: "z",
    payload,
  });
  assert.deepEqual([...bytes], [2, 15, 4, 97, 200, 1, 4, 142, 2, 0, 2, 4, 122]);
});
