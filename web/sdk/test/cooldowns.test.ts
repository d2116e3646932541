import assert from "node:assert/strict";
import { test } from "node:test";
import { Cooldowns } from "../src/cooldowns.js";
import { truth } from "./samples.js";

test("a cooldown shows from the moment of asking, and ends no sooner than the server's", () => {
  const cooldowns = new Cooldowns(100);
  cooldowns.sync(10, {}, 1000);
  cooldowns.expect("a", "slash", 10);
  assert.equal(cooldowns.remainingMs("slash", 1010), 1000);

  // Tick 12 ran at 1,200, so the skill is ready at 2,200. The news takes 150 ms.
  cooldowns.settle("a", { success: true });
  for (let tick = 12; tick < 22; tick++) cooldowns.sync(tick, { slash: 22 }, tick * 100 + 150);
  assert.equal(cooldowns.remainingMs("slash", 2300), 50);
  assert.equal(cooldowns.remainingMs("slash", 2350), 0);
});

test("a cooldown stands still while no snapshots come", () => {
  const cooldowns = new Cooldowns(100);
  cooldowns.sync(10, { slash: 20 }, 0);
  assert.equal(cooldowns.remainingMs("slash", 60_000), 900);
});

test("a refusal sets the estimate, or clears it", () => {
  const cooldowns = new Cooldowns(100);
  cooldowns.sync(10, {}, 0);
  cooldowns.expect("a", "slash", 10);
  cooldowns.expect("b", "fireball", 20);
  cooldowns.settle("a", { serverTruth: truth(10), cooldownRemainingTicks: 7 });
  cooldowns.settle("b", { serverTruth: truth(10), reason: "out_of_range" });
  assert.deepEqual(
    [cooldowns.remainingMs("slash", 0), cooldowns.remainingMs("fireball", 0)],
    [700, 0],
  );
});
