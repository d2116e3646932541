import assert from "node:assert/strict";
import { test } from "node:test";
import { Walls } from "@truetick/sdk";
import { findRoute } from "../src/game/play/route.js";

const ROWS = ["........", "...#....", "...#.###", "...#.#..", "####.#.."];
const rowBits = (row: string) =>
  [...row].reduce((bits, cell, x) => bits | (Number(cell === "#") << x), 0);
const walls = new Walls(8, ROWS.length, Uint8Array.from(ROWS, rowBits));
const START = { x: 1.2, y: 3.4 };

test("an open line is one leg", () => {
  assert.deepEqual(findRoute(walls, START, { x: 1.7, y: 0.6 }), [{ x: 1.7, y: 0.6 }]);
});

test("a route goes round a wall in a few clear legs", () => {
  const goal = { x: 4.4, y: 4.6 };
  const route = findRoute(walls, START, goal);
  assert.deepEqual(route.at(-1), goal);
  assert.ok(route.length <= 4);
  assert.ok(route.every((corner, index) => walls.isClear(route[index - 1] ?? START, corner)));
});

test("a goal that is walled in, or off the map, leads as near as can be", () => {
  assert.deepEqual(findRoute(walls, START, { x: 6.5, y: 4.5 }).at(-1), { x: 4.5, y: 4.5 });
  assert.deepEqual(findRoute(walls, START, { x: 30, y: -9 }).at(-1), { x: 7.5, y: 0.5 });
});
