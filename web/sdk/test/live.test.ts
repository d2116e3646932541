/** Against the real server. */
import assert from "node:assert/strict";
import { after, before, type TestContext, test } from "node:test";
import { BadNetwork } from "../../harness/bad-network.js";
import { Server } from "../../harness/server.js";
import { type ConnectOptions, connect, type Game } from "../src/index.js";
import { until } from "./samples.js";

const server = new Server();
before(() => server.start());
after(() => server.dispose());

async function join(t: TestContext, options: ConnectOptions = {}, url = server.url) {
  const game = await connect(url, options);
  t.after(() => game.close());
  return game;
}

function find(game: Game, templateId: string) {
  const found = [...game.entities.values()].find((it) => it.templateId === templateId);
  assert.ok(found, `no ${templateId} in view`);
  return found;
}

async function walk(game: Game, x: number, y: number): Promise<void> {
  assert.equal((await game.move({ x, y })).success, true);
  await until(() => game.player.position.x === x && game.player.position.y === y);
}

test("a lean client sees what a JSON client sees, through turns of every size", async (t) => {
  const witness = await join(t, { codec: "json" });
  const games = await Promise.all(
    (["snapshot", "relay"] as const).map((sync) => join(t, { sync, verbosity: "lean" })),
  );
  const actor = await join(t, { verbosity: "lean" });
  const [truth, ...logs] = [witness, ...games].map((game) => {
    const log = new Map<number, unknown>();
    game.on("tick", (tick) => log.set(tick, { ...game.entities.get(actor.player.id), order: 0 }));
    return log;
  });
  const { x, y } = actor.player.position;
  const firstTick = actor.tickId + 2;
  for (let turn = 1; turn <= 24; turn++) {
    const [angle, length] = [turn * turn * 0.13, 0.2 + (turn % 5) * 0.4];
    const goal = { x: x + length * Math.cos(angle), y: y + length * Math.sin(angle) };
    const { serverTruth } = await actor.move(goal, turn % 7 === 0 ? turn : undefined);
    assert.deepEqual([serverTruth?.tickId, serverTruth?.logicalIndex], [actor.tickId, 0]);
  }
  const lastTick = actor.tickId;
  await until(() => [witness, ...games].every((game) => game.tickId > lastTick));
  for (let tick = firstTick; tick <= lastTick; tick++) {
    for (const log of logs) assert.deepEqual(log.get(tick), truth?.get(tick), `tick ${tick}`);
  }
  for (const { stats } of games)
    assert.deepEqual([stats.desyncs, stats.hashesChecked > 1], [0, true]);
});

test("every codec and sync mode sees the same world and the same events", async (t) => {
  const modes = (["json", "binary"] as const).flatMap((codec) =>
    (["snapshot", "relay"] as const).map((sync) => ({ codec, sync })),
  );
  const games = await Promise.all(modes.map((mode) => join(t, { ...mode, name: "Zoë 🦊" })));
  const actor = await join(t, { name: "Actor" });
  await until(() => games.every((game) => game.entities.has(actor.player.id)));
  const logs = games.map((game) => {
    const log = { actor: new Map<number, unknown>(), events: [] as unknown[] };
    game.on("tick", (tick) =>
      log.actor.set(tick, { ...game.entities.get(actor.player.id), order: 0 }),
    );
    game.on("damage", (damage) => log.events.push(damage));
    game.on("action", (action) => action.action !== "move" && log.events.push(action));
    return log;
  });
  const firstTick = actor.tickId + 2;

  const dummy = find(actor, "training-dummy");
  await Promise.all(games.map((game, index) => game.steer({ x: index - 1.5, y: 1 })));
  await walk(actor, dummy.position.x + 1.13, dummy.position.y + 0.21);
  await Promise.all(games.map((game) => game.stop()));
  assert.equal((await actor.inventory("equip", "wooden-sword")).success, true);
  const [hit, again] = await Promise.all([1, 2].map(() => actor.attack(dummy.id, "fireball")));
  assert.deepEqual([hit?.success, again?.reason], [true, "on_cooldown"]);
  assert.ok((again?.cooldownRemainingTicks ?? 0) > 0 && actor.cooldownMs("fireball") > 0);
  await until(() => actor.cooldownMs("fireball") === 0);
  assert.equal((await actor.useSkill("fireball", dummy.position)).success, true, "never early");
  await walk(actor, 130.07, 126.5);
  const lastTick = actor.tickId;
  await until(() => games.every((game) => game.tickId > lastTick));

  const [first, ...others] = logs.map((log) => ({
    actor: [...log.actor].filter(([tick]) => tick >= firstTick && tick <= lastTick),
    events: log.events.slice(0, 5),
  }));
  assert.ok(first && first.actor.length > 20 && first.events.length === 5);
  for (const other of others) assert.deepEqual(other, first);
  for (const { stats } of [...games, actor]) {
    assert.ok(stats.hashesChecked > 2 && stats.roundTripMs !== undefined);
    assert.equal(stats.desyncs, 0);
  }
});

test("a purchase whose answer was lost is sent again and happens once", async (t) => {
  const network = await new BadNetwork(server.url).start();
  t.after(() => network.close());
  const [game, witness] = [await join(t, {}, network.url), await join(t)];
  const merchant = find(game, "merchant");
  await walk(game, merchant.position.x - 1, merchant.position.y);
  const potions = () =>
    game.self.inventory.find((it) => it.templateId === "health-potion")?.quantity;
  assert.equal(potions(), 10);

  let boughtAtTick = 0;
  witness.on("action", ({ action, serverTruth }) => {
    if (action === "interact") boughtAtTick = serverTruth.tickId;
  });
  network.losesAnswers = true;
  const answer = game.buy(merchant.id, { itemId: "health-potion" });
  await until(() => boughtAtTick);
  network.cutConnections();
  network.losesAnswers = false;
  const { success, serverTruth } = await answer;
  assert.deepEqual([success, serverTruth?.tickId, potions()], [true, boughtAtTick, 11]);
});

test("of twenty logins at once one stays, and the rest do not try again", async (t) => {
  const first = await join(t);
  const logins = Array.from({ length: 20 }, () => join(t, { token: first.token }));
  const games = (await Promise.allSettled(logins)).flatMap((it) =>
    it.status === "fulfilled" ? it.value : [],
  );
  const open = () => [first, ...games].filter(({ status }) => status !== "closed");
  await until(() => open().length === 1);
  const [winner] = open();
  assert.equal((await winner?.stop())?.success, true);
  assert.equal(winner?.player.id, first.player.id);
});

test("a bad token is an error, and never a new guest", async () => {
  await assert.rejects(connect(server.url, { token: "nonsense" }), { code: 4003 });
});

test("an intent made while the server is down runs when it is back", async (t) => {
  const game = await join(t, { sync: "relay" });
  const { id } = game.player;
  const statuses: string[] = [];
  game.on("resumed", (status) => statuses.push(status));
  await server.kill();
  await until(() => game.status === "reconnecting");
  const answer = game.inventory("equip", "wooden-sword");
  await server.start();
  assert.equal((await answer).success, true);
  await until(() => statuses.length > 0);
  assert.deepEqual(
    [game.player.id, game.player.equipment, statuses],
    [id, { weapon: "wooden-sword" }, ["matched"]],
  );
});
