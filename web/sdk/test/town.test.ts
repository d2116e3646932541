import assert from "node:assert/strict";
import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { type TestContext, test } from "node:test";
import { type WebSocket, WebSocketServer } from "ws";
import { deltaFrame, fullFrame, personRow } from "../../harness/life-frames.js";
import { watchTown } from "../src/index.js";
import { unpack } from "../src/life/message-pack.js";
import { until } from "./samples.js";

async function watch(t: TestContext) {
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  const ready: { socket: WebSocket; url?: string }[] = [];
  server.on("connection", (socket, { url }) => {
    socket.on("message", (text) => String(text) === "READY" && ready.push({ socket, url }));
    socket.send(fullFrame(10, [personRow("a", "Zoë", 1, 2), personRow("b", "Bo", 3, 4)]));
  });
  await once(server, "listening");
  const url = `ws://127.0.0.1:${(server.address() as AddressInfo).port}/zones/vale`;
  const town = await watchTown(url, { token: "a&b", reconnect: { firstDelayMs: 5 } });
  t.after(() => {
    town.close();
    server.close();
  });
  await until(() => ready.length === 1);
  return { town, ready };
}

test("the full state is read, READY is sent, and deltas apply in order", async (t) => {
  const { town, ready } = await watch(t);
  assert.equal(ready[0]?.url, "/zones/vale?token=a%26b");
  assert.equal(town.districts.get(1)?.name, "Old Town");
  assert.deepEqual(town.cells.get("4,4")?.building?.satisfactions, [
    { needName: "Hunger", amount: 50, timeCostInHours: 0.5 },
  ]);
  for (let x = 1; x <= 20; x++) ready[0]?.socket.send(deltaFrame(11, [personRow("c", "Cy", x, 0)]));
  ready[0]?.socket.send(Buffer.of(9, 9));
  ready[0]?.socket.send(deltaFrame(12.5, [], ["b"]));
  await until(() => town.time === 12.5);
  assert.deepEqual([...town.people.keys()], ["a", "c"]);
  assert.equal(town.people.get("c")?.position.x, 20);

  const zoe = town.people.get("a");
  assert.ok(zoe?.needs[0]);
  assert.equal(town.amountOf(zoe, zoe.needs[0]), 70, "80 less 4 an hour since her last update");
});

test("a frame that cannot be read starts again from a full state", async (t) => {
  const { town, ready } = await watch(t);
  ready[0]?.socket.send(deltaFrame(11, [personRow("c", "Cy", 0, 0)]));
  ready[0]?.socket.send(Buffer.of(2, 1, 2, 3));
  await until(() => ready.length === 2);
  assert.deepEqual([...town.people.keys(), town.status], ["a", "b", "online"]);
});

test("MessagePack's forms are read, and false lengths are refused", () => {
  const read = (hex: string) => unpack(Buffer.from(hex.replaceAll(" ", ""), "hex"));
  assert.deepEqual(read("9a 7f e0 ccff cd0100 ce7fffffff d080 d1ff38 d280000000 ca3fc00000 c0"), [
    127,
    -32,
    255,
    256,
    2 ** 31 - 1,
    -128,
    -200,
    -(2 ** 31),
    1.5,
    null,
  ]);
  assert.deepEqual(read("94 a2c3ab d90141 c3 81a16101"), ["ë", "A", true, new Map([["a", 1]])]);
  for (const hex of ["ddffffffff", "dbffffffff41", "c1", "91".repeat(100)]) {
    assert.throws(() => read(hex), /bad binary/);
  }
});
