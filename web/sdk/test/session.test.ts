/** Against a scripted server, for what a sound one never does or cannot do on cue. */
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { type TestContext, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { type WebSocket, WebSocketServer } from "ws";
import {
  type ClientMessage,
  type ConnectOptions,
  connect,
  type ReconnectOptions,
  type Snapshot,
} from "../src/index.js";
import { reconnectDelayMs } from "../src/link.js";
import { delta, entity, full, hashOf, truth, until } from "./samples.js";

const CONTENT = {
  contentHash: hashOf(1),
  basicAttack: "strike",
  skills: { strike: { cooldownTicks: 8 } },
};
const MAP = { width: 40, height: 40, layers: [], walls: "" };
const WELCOME = { playerId: "player-1", sessionToken: "secret", zoneId: "field", tickRate: 10 };

interface Peer {
  socket: WebSocket;
  url: string;
  offered: string | undefined;
  heard: ClientMessage[];
}

async function join(
  t: TestContext,
  reconnect: ReconnectOptions = {},
  options: ConnectOptions = {},
) {
  const script = { closeWith: 0, content: CONTENT };
  const http = createServer(({ url }, response) => {
    response.end(JSON.stringify(url === "/api/content" ? script.content : MAP));
  });
  const peers: Peer[] = [];
  const send = (message: object) => peers.at(-1)?.socket.send(JSON.stringify(message));
  const snapshot = (fields: Snapshot) => send({ type: "snapshot", ...fields });
  new WebSocketServer({ server: http }).on("connection", (socket, { url = "", headers }) => {
    const peer: Peer = { socket, url, offered: headers["sec-websocket-protocol"], heard: [] };
    peers.push(peer);
    socket.on("message", (text) => peer.heard.push(JSON.parse(String(text))));
    if (script.closeWith) return socket.close(script.closeWith);
    send({ type: "welcome", tickId: 1, payload: WELCOME });
    return snapshot(full(1, [entity("npc-1")]));
  });
  await once(http.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(http.address() as AddressInfo).port}`;
  const game = await connect(url, {
    ...options,
    codec: "json",
    reconnect: { firstDelayMs: 5, ...reconnect },
  });
  t.after(() => {
    game.close();
    http.close();
    http.closeAllConnections();
  });
  const heard = (type: string) => peers.at(-1)?.heard.filter((it) => it.type === type) ?? [];
  return { game, url, peers, script, send, snapshot, heard };
}

test("a wrong view hash asks once for a fresh snapshot, which repairs the view", async (t) => {
  const { game, snapshot, heard } = await join(t);
  const left: string[] = [];
  game.on("leave", ({ id }) => left.push(id));
  snapshot({ ...delta(2), viewHash: hashOf(0) });
  snapshot({ ...delta(3), viewHash: hashOf(0) });
  await until(() => heard("resume").length > 0);
  snapshot(full(4));
  await until(() => game.tickId === 4);
  const payload = { tickId: 2, stateHash: hashOf(2), zoneId: "field" };
  assert.deepEqual(heard("resume"), [{ type: "resume", payload }]);
  assert.deepEqual([game.stats.desyncs, left], [1, ["npc-1"]]);
});

test("an attack is shown at once and cancelled on refusal, and health waits for the server", async (t) => {
  const { game, snapshot } = await join(t);
  const seen: string[] = [];
  game.on("cast", ({ skillId, intentId }) => seen.push(`${skillId} ${intentId}`));
  game.on("cast_cancelled", ({ intentId }, { reason }) => seen.push(`${reason} ${intentId}`));
  const answer = game.attack("npc-1");
  assert.deepEqual(seen, ["strike 1"]);
  assert.equal(game.cooldownMs("strike"), 800);

  const refusal = {
    clientIntentId: "1",
    success: false,
    reason: "out_of_range",
    serverTruth: truth(2),
  };
  snapshot(delta(2, { confirmations: [refusal] }));
  assert.deepEqual(await answer, refusal);
  assert.deepEqual(seen, ["strike 1", "out_of_range 1"]);
  assert.deepEqual([game.cooldownMs("strike"), game.entities.get("npc-1")?.health], [0, 50]);
});

test("content is fetched until it is the snapshot's", async (t) => {
  const { game, script, snapshot } = await join(t);
  const seen: string[] = [];
  game.on("world", () => {
    seen.push(game.content.contentHash);
    script.content = { ...CONTENT, contentHash: hashOf(2) };
  });
  snapshot({ ...full(2), contentHash: hashOf(2) });
  await until(() => seen.length === 2);
  assert.deepEqual(seen, [hashOf(1), hashOf(2)]);
});

test("a move to nowhere is neither sent nor predicted", async (t) => {
  const { game } = await join(t);
  for (const x of [Number.NaN, 2 ** 32 / 100]) {
    assert.equal((await game.move({ x, y: 1 })).reason, "malformed");
  }
  assert.deepEqual(game.positionOf(game.player), game.player.position);
});

test("what is too large for the server is not sent", async (t) => {
  const { game, peers } = await join(t);
  const around = JSON.stringify({ type: "chat", payload: { message: "", channel: "local" } });
  const longest = "é".repeat(8000) + "x".repeat(16 * 1024 - 16_000 - around.length);
  const pasted = `${longest}x`;
  assert.deepEqual([game.chat(pasted), game.whisper("Bob", pasted)], [false, false]);
  assert.equal((await game.custom("say", { text: pasted })).reason, "malformed");
  assert.equal(game.cooldownMs("say"), 0);
  assert.equal((await game.createGuild(pasted)).reason, "malformed");
  assert.equal((await game.block(pasted)).reason, "malformed");
  assert.equal(game.chat(longest), true);
  const heard = () => peers[0]?.heard.filter(({ type }) => type !== "ping") ?? [];
  await until(() => heard().length > 0);
  assert.deepEqual(heard(), [{ type: "chat", payload: { message: longest, channel: "local" } }]);
});

test("summaries, damage events and unknown messages change no state", async (t) => {
  const { game, send } = await join(t);
  const state = () => JSON.stringify([[...game.entities], game.self, game.world, game.tickId]);
  const before = state();
  const seen: string[] = [];
  for (const name of ["catchup", "damage", "tick"] as const) game.on(name, () => seen.push(name));
  const event = (eventType: string) => ({ eventType, data: { targetId: "npc-1", damage: 9 } });
  send({ type: "from_a_later_version" });
  send({ type: "event", tickId: 1, payload: event("tick") });
  send({ type: "event", tickId: 1, payload: event("damage") });
  const events = [{ type: "combat_result", tick: 7, text: "npc-1 died" }];
  send({ type: "causal_catchup_summary", payload: { eventCount: 1, lastTick: 7, events } });
  await until(() => seen.includes("catchup"));
  assert.deepEqual(seen, ["damage", "catchup"]);
  assert.equal(state(), before);
});

test("after a reconnect it resumes and sends again only what was unanswered", async (t) => {
  const { game, peers, send, heard } = await join(t);
  const limited = game.attack("npc-1");
  game.interact("npc-1", "talk");
  send({ type: "error", payload: { code: "rate_limited", message: "", clientIntentId: "1" } });
  assert.equal((await limited).reason, "rate_limited");
  await until(() => heard("intent").length === 2);
  const unanswered = heard("intent")[1];

  peers[0]?.socket.close(1012);
  await until(() => peers.length === 2 && heard("intent").length > 0);
  assert.deepEqual(heard("intent"), [unanswered]);
  assert.equal(heard("resume").length, 1);
  assert.equal(peers[1]?.url, peers[0]?.url, "the same client id, and no token in the query");
  assert.match(peers[1]?.offered ?? "", /^truetick, ?token\.secret$/);
});

test("a limit on an intent that was sent again is no answer, since it may have run", async (t) => {
  const { game, peers, send, snapshot, heard } = await join(t);
  const answer = game.attack("npc-1");
  await until(() => heard("intent").length === 1);
  peers[0]?.socket.close(1012);
  await until(() => peers.length === 2 && heard("intent").length === 1);
  for (const [sendings, code] of ["rate_limited", "queue_full"].entries()) {
    send({ type: "error", payload: { code, message: "", clientIntentId: "1" } });
    await until(() => heard("intent").length === sendings + 2);
  }
  const confirmation = { clientIntentId: "1", success: true, serverTruth: truth(2) };
  snapshot(delta(2, { confirmations: [confirmation] }));
  assert.deepEqual(await answer, confirmation);
});

test("offline, the newest move replaces older ones and the queue is bounded", async (t) => {
  const { game, peers } = await join(t, { firstDelayMs: 60_000, maxDelayMs: 60_000 });
  peers[0]?.socket.terminate();
  await until(() => game.status === "reconnecting");
  const older = game.move({ x: 1, y: 1 });
  const newer = game.move({ x: 2, y: 2 });
  assert.equal((await older).reason, "superseded");
  for (let count = 1; count < 60; count++) game.attack("npc-1");
  assert.equal((await game.attack("npc-1")).reason, "queue_full");
  assert.equal(game.chat("hello"), false);
  game.close();
  assert.equal((await newer).reason, "closed");
});

for (const code of [1009, 4001, 4003, 4004, 4029]) {
  test(`close code ${code} is final`, async (t) => {
    const { game, peers } = await join(t);
    const seen: unknown[] = [];
    game.on("status", (status, cause) => seen.push(status, cause?.code));
    const answer = game.attack("npc-1");
    peers[0]?.socket.close(code);
    assert.equal((await answer).reason, "closed");
    await sleep(50);
    assert.deepEqual([seen, peers.length], [["closed", code], 1]);
  });
}

test("it comes back after other close codes, and after a frame that it cannot read", async (t) => {
  const { game, peers } = await join(t);
  const faults = [1012, 1013, 4008].map((code) => (socket: WebSocket) => socket.close(code));
  for (const [index, fault] of [...faults, (socket: WebSocket) => socket.send("{")].entries()) {
    fault((peers[index] as Peer).socket);
    await until(() => peers.length === index + 2 && game.status === "online");
  }
  assert.equal(peers.length, 5);
});

test("each connection asks for a token, and one that fails to come is asked for again", async (t) => {
  const answers = [() => "a.1", () => Promise.reject(new Error("offline")), async () => "a.2"];
  const getToken = () => answers.shift()?.();
  const { game, peers } = await join(t, {}, { getToken, name: "Mira" });
  assert.match(peers[0]?.url ?? "", /name=Mira/);
  peers[0]?.socket.close(1012);
  await until(() => peers.length === 2 && game.status === "online");
  assert.deepEqual(
    peers.map((it) => it.offered?.split("token.")[1]),
    ["a.1", "a.2"],
  );

  peers[1]?.socket.close(1012);
  await until(() => game.status === "closed");
  assert.equal(peers.length, 2, "without a token it must not become a guest");
});

test("a refused token is replaced once, and a first one that fails rejects", async (t) => {
  const { game, url, peers, script } = await join(t, {}, { getToken: () => "a.1" });
  peers[0]?.socket.close(4003);
  await until(() => peers.length === 2 && game.status === "online");
  script.closeWith = 4003;
  peers[1]?.socket.close(4003);
  await until(() => game.status === "closed");
  assert.equal(peers.length, 3);
  const getToken = () => Promise.reject(new Error("offline"));
  await assert.rejects(connect(url, { getToken }), /no usable token came: offline/);
});

test("a token that comes after the game has closed opens nothing", async (t) => {
  const waiting: ((token: string) => void)[] = [];
  let asked = 0;
  const getToken = () => (asked++ ? new Promise<string>((give) => waiting.push(give)) : "a.1");
  const { game, peers } = await join(t, {}, { getToken });
  peers[0]?.socket.close(1012);
  await until(() => waiting.length > 0);
  game.close();
  waiting[0]?.("a.2");
  await sleep(50);
  assert.equal(peers.length, 1);
});

test("a silent connection is replaced", async (t) => {
  const { peers } = await join(t, { silenceMs: 1000 });
  await until(() => peers.length > 1);
  assert.match(peers[1]?.offered ?? "", /token\.secret/);
});

test("it gives up in the end, and a first connection fails at once", async (t) => {
  const { game, url, peers, script } = await join(t, { giveUpAfterMs: 1000 });
  script.closeWith = 1013;
  peers[0]?.socket.close(1013);
  await until(() => game.status === "closed");
  assert.ok(peers.length > 1 && peers.length < 20, `${peers.length} attempts`);
  await assert.rejects(connect(url), { name: "ConnectionError", code: 1013 });
});

test("delays grow to a limit, and jitter takes up to half", () => {
  const delays = (roll: number) =>
    [0, 1, 2, 50].map((failures) => Math.round(reconnectDelayMs(failures, {}, roll)));
  assert.deepEqual(delays(0), [250, 400, 640, 5000]);
  assert.deepEqual(delays(1), [125, 200, 320, 2500]);
});

test("an intent keeps the zone that it was made in, unless it holds anywhere", async (t) => {
  const { game, peers, snapshot, send, heard } = await join(t);
  const blow = game.attack("npc-1");
  game.inventory("use", "potion");
  snapshot({ ...full(0, [entity("npc-1")]), zoneId: "cave" });
  await until(() => game.zoneId === "cave");
  game.attack("npc-1");
  await until(() => heard("intent").length === 3);
  const zones = peers[0]?.heard.flatMap((it) => (it.type === "intent" ? [it.zoneId] : []));
  assert.deepEqual(zones, ["field", undefined, "cave"]);
  send({ type: "error", payload: { code: "interrupted", message: "", clientIntentId: "1" } });
  assert.equal((await blow).reason, "interrupted");
});

test("a request that loses its connection is interrupted, and an invitation lapses", async (t) => {
  const { game, peers, send } = await join(t);
  const invitations = [0, 60_000].map((expiresInMs) => ({ group: "party", expiresInMs }));
  send({ type: "event", tickId: 1, payload: { eventType: "society", data: { invitations } } });
  await until(() => game.invitations.length > 0);
  assert.deepEqual(game.invitations, invitations.slice(1));
  const answer = game.leave("party");
  peers[0]?.socket.close(1012);
  assert.deepEqual(await answer, { success: false, reason: "interrupted" });
  await until(() => peers.length === 2 && game.status === "online");
  assert.deepEqual(game.invitations, []);
});
