import assert from "node:assert/strict";
import { test } from "node:test";
import type { IntentInfo } from "@truetick/sdk";
import { aimOf, argumentsOf } from "../src/game/play/aim.js";
import { fieldTexts, messageOf } from "../src/game/words.js";

const INT = { type: "int", min: 0, max: 99, optional: false } as const;
const ENTITY = { type: "entity", optional: false } as const;
const aim = (all: IntentInfo["arguments"]) => aimOf({ cooldownTicks: 0, arguments: all });

test("an intent has a button only if clicks can fill in all that it requires", () => {
  const note = { type: "text", maxChars: 9, optional: false } as const;
  for (const all of [{ note }, { x: INT }, { a: ENTITY, b: ENTITY }] as IntentInfo["arguments"][]) {
    assert.equal(aim(all), undefined);
  }
  const both = aim({ x: INT, y: INT, whom: ENTITY, note: { ...note, optional: true } });
  assert.ok(both);
  const place = { x: 3.9, y: 4.1 };
  assert.deepEqual(argumentsOf(both, "npc-1", place), { whom: "npc-1", x: 3, y: 4 });
  assert.equal(argumentsOf(both, undefined, place), undefined);
  assert.equal(argumentsOf(both, "npc-1", undefined), undefined);
});

test("any value of a script's reads as words, or not at all", () => {
  const fields = { is_wet: true, dry: false, fish_caught: 0, bag: [], best: { carp: [1, 2] } };
  assert.deepEqual(fieldTexts(fields), ["Is wet", "Fish caught: 0", "Best: carp 1, 2"]);
  const data = [null, 7, { text: 7 }, { text: "", message: "Hi" }];
  assert.deepEqual(data.map(messageOf), [undefined, undefined, undefined, "Hi"]);
});
