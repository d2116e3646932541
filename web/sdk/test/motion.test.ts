/** Prediction, interpolation and drift, under a virtual clock. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { Drift, distance, plus } from "../src/drift.js";
import type { Position } from "../src/index.js";
import { Interpolation } from "../src/interpolation.js";
import { Prediction } from "../src/prediction.js";
import {
  isSamePoint,
  type Leg,
  type Point,
  stride,
  toHundredths,
  toUnits,
  whole,
} from "../src/walk.js";
import { Walls } from "../src/walls.js";
import { entity, OPEN_FIELD } from "./samples.js";

const START = { x: 10, y: 10 };
const FRAME_MS = 16;
const SHOVE_SPEED = 20;
const SEEDS = Array.from({ length: 100 }, (_, index) => index + 1);

function dice(seed: number): () => number {
  let state = seed * 7919;
  return () => {
    state = (state * 48271) % 0x7fffffff;
    return state / 0x7fffffff;
  };
}

/** A server that walks one player, and a network that delays both ways but keeps order. */
class Rig {
  nowMs = 0;
  readonly prediction: Prediction;
  readonly frames: Position[] = [];
  worstError = 0;
  serverAt: Point = toHundredths(START);
  refuses = false;
  isStalled = false;
  private target = this.serverAt;
  private shove: Leg | undefined;
  private tick = 0;
  private moves = 0;
  private arrived: { id: string; target?: Position; shove?: Position }[] = [];
  private readonly wires: Record<"up" | "down", { dueMs: number; deliver(): void }[]> = {
    up: [],
    down: [],
  };

  constructor(
    private readonly delayMs: () => number,
    private readonly walls = OPEN_FIELD,
    private readonly rate = 10,
  ) {
    this.prediction = new Prediction(START, rate, 0);
    this.prediction.walls = walls;
    this.prediction.reconcile(0, START, 5, 0);
  }

  move(target: Position): void {
    const id = String(++this.moves);
    this.prediction.order(id, target, this.nowMs);
    this.post("up", () => this.arrived.push({ id, target }));
  }

  dash(by: Position): void {
    const id = String(++this.moves);
    this.prediction.dash(id, SHOVE_SPEED, (start) => plus(start, by), this.nowMs);
    this.post("up", () => this.arrived.push({ id, shove: by }));
  }

  knockBack(by: Position): void {
    this.arrived.push({ id: "", shove: by });
  }

  stop(): Position {
    const place = this.prediction.stepEnd(this.nowMs);
    this.move(place);
    return place;
  }

  /** As a patch or a teleport does, without a word to the client. */
  dropOrder(): void {
    this.target = this.serverAt;
  }

  run(ms: number): void {
    for (const endMs = this.nowMs + Math.round(ms); this.nowMs < endMs; ) {
      this.nowMs += 1;
      if ((this.nowMs * this.rate) % 1000 < this.rate && !this.isStalled) this.serverTick();
      for (const wire of Object.values(this.wires)) {
        while (wire[0] && wire[0].dueMs <= this.nowMs) wire.shift()?.deliver();
      }
      if (this.nowMs % FRAME_MS === 0) this.frames.push(this.shown);
    }
  }

  get shown(): Position {
    return this.prediction.position(this.nowMs);
  }

  private post(way: "up" | "down", deliver: () => void): void {
    this.wires[way].push({ dueMs: this.nowMs + this.delayMs(), deliver });
  }

  private serverTick(): void {
    const tick = ++this.tick;
    const { refuses } = this;
    const moves = this.arrived.splice(0);
    let news: Position | undefined;
    for (const { target, shove } of refuses ? [] : moves) {
      if (target) this.target = toHundredths(target);
      if (!shove) continue;
      news = plus(toUnits(whole(this.serverAt)), shove);
      this.shove = { target: toHundredths(news), speed: SHOVE_SPEED };
      if (isSamePoint(this.target, this.serverAt)) this.target = this.shove.target;
    }
    const leg = this.shove ?? { target: this.target, speed: 5 };
    this.serverAt = stride(this.walls, this.serverAt, leg, this.rate);
    if (isSamePoint(this.serverAt, leg.target)) this.shove = undefined;
    const position = toUnits(whole(this.serverAt));
    this.post("down", () => {
      for (const { id } of moves) this.prediction.settle(id, refuses ? undefined : tick);
      this.prediction.reconcile(tick, position, 5, this.nowMs);
      if (news) this.prediction.noteShove(news, SHOVE_SPEED, this.nowMs);
      this.worstError = Math.max(this.worstError, this.prediction.error);
    });
  }
}

const stepsOf = (frames: Position[]) =>
  frames.slice(1).map(({ x }, index) => x - (frames[index]?.x ?? x));

for (const [leastMs, jitterMs] of [
  [1, 0],
  [1, 300],
  [100, 80],
  [250, 200],
] as const) {
  test(`straight walking starts at once and never goes back, ${leastMs} + ${jitterMs} ms each way`, () => {
    for (const seed of SEEDS) {
      const roll = dice(seed);
      const rig = new Rig(() => leastMs + roll() * jitterMs);
      let stoppedAt = START;
      for (let walk = 0; walk < 4; walk++) {
        rig.run(1500 + roll() * 100);
        const before = rig.shown.x;
        rig.move({ x: 199, y: 10 });
        rig.run(FRAME_MS);
        assert.ok(rig.shown.x - before > 0.07, `seed ${seed} stood still`);
        rig.run(roll() * 3000);
        stoppedAt = rig.stop();
      }
      rig.run(2000);
      assert.ok(Math.min(...stepsOf(rig.frames)) > -1e-9, `seed ${seed} went back`);
      assert.deepEqual(toUnits(rig.serverAt), stoppedAt);
      assert.ok(distance(rig.shown, stoppedAt) < 0.1);
    }
  });
}

test("sliding along a wall is predicted exactly", () => {
  const bits = new Uint8Array(5000);
  for (let y = 0; y < 20; y++) bits[y * 25 + 2] = 1;
  const roll = dice(1);
  const rig = new Rig(() => 100 + roll() * 80, new Walls(200, 200, bits));
  rig.move({ x: 40, y: 31.37 });
  rig.run(12_000);
  assert.equal(rig.worstError, 0);
  assert.deepEqual(rig.shown, { x: 40, y: 31.37 });
});

test("after any run of turns, the screen ends where the server does, without a jump", () => {
  for (const seed of SEEDS) {
    const roll = dice(seed);
    const rig = new Rig(() => 100 + roll() * 80);
    for (let turn = 0; turn < 30; turn++) {
      rig.move({ x: roll() * 60, y: roll() * 60 });
      rig.run(roll() * 400);
    }
    rig.stop();
    rig.run(3000);
    assert.ok(distance(rig.shown, toUnits(rig.serverAt)) < 0.1, `seed ${seed}`);
    const hops = rig.frames.map((frame, index) => distance(frame, rig.frames[index - 1] ?? frame));
    assert.ok(Math.max(...hops) < 0.3, `seed ${seed} jumped ${Math.max(...hops)}`);
  }
});

for (const rate of [10, 20, 30, 60]) {
  const delayed = (roll: () => number) => new Rig(() => 75 + roll() * 20, OPEN_FIELD, rate);

  test(`at ${rate} Hz a walk is drawn at its true speed, and ends at its target`, () => {
    const rig = delayed(dice(rate));
    rig.move({ x: 40, y: 50 });
    rig.run(8000);
    assert.ok(Math.abs(distance(rig.shown, START) - 40) < 0.4, JSON.stringify(rig.shown));
    rig.run(3000);
    assert.ok(distance(rig.shown, { x: 40, y: 50 }) < 0.1 && rig.worstError < 0.03);
    assert.ok(Math.min(...stepsOf(rig.frames)) > -1e-9);
  });

  test(`at ${rate} Hz a dash starts at once and ends without a jolt, from rest or from a walk`, () => {
    for (const seed of SEEDS) {
      const roll = dice(seed);
      const rig = delayed(roll);
      if (seed % 2) rig.move({ x: 90, y: 10 });
      rig.run(500 + roll() * 100);
      const before = rig.shown.x;
      rig.dash({ x: 4, y: 0 });
      rig.run(140);
      assert.ok(rig.shown.x - before > 1.5, `seed ${seed} waited`);
      const end = rig.stop();
      rig.run(2000);
      assert.ok(end.x - before > 3.7 && distance(rig.shown, end) < 0.11, `seed ${seed}`);
      const worst = Math.min(...stepsOf(rig.frames));
      assert.ok(worst > -0.1, `seed ${seed} went back by ${worst}`);
    }
  });

  test(`at ${rate} Hz a knock-back is drawn without a jump, and a walk then goes on`, () => {
    for (const seed of SEEDS) {
      const roll = dice(seed);
      const rig = delayed(roll);
      if (seed % 2) rig.move({ x: 20, y: 10 });
      rig.run(500 + roll() * 100);
      rig.knockBack({ x: -4, y: 0 });
      rig.run(4000);
      assert.ok(distance(rig.shown, { x: seed % 2 ? 20 : 6, y: 10 }) < 0.1, `seed ${seed}`);
      const worst = Math.max(...stepsOf(rig.frames).map(Math.abs));
      assert.ok(worst < 0.8, `seed ${seed} jumped ${worst}`);
    }
  });

  test(`at ${rate} Hz others walk evenly though their snapshots come unevenly`, () => {
    const roll = dice(3);
    const interpolation = new Interpolation(1000 / rate);
    const frames: Position[] = [];
    let [tick, dueMs] = [0, 0];
    for (let nowMs = 0; nowMs < 10_000; nowMs++) {
      while (nowMs >= dueMs) {
        const walker = entity("npc-1", { position: { x: (5 * tick) / rate, y: 0 } });
        interpolation.record(tick, [walker], new Map(), nowMs);
        dueMs = (++tick * 1000) / rate + roll() * 90;
      }
      const shown = interpolation.position("npc-1", nowMs);
      if (!shown || nowMs <= 3000 || nowMs % FRAME_MS !== 0) continue;
      frames.push(shown);
      assert.ok(Math.abs((5 * interpolation.shownTick(nowMs)) / rate - shown.x) < 1e-6);
    }
    const steps = stepsOf(frames);
    assert.ok(Math.min(...steps) >= 0 && Math.max(...steps) < 0.1);
    assert.ok(steps.filter((step) => step < 0.07).length < steps.length / 50);
  });
}

test("a refused dash is eased back", () => {
  const rig = new Rig(() => 100, OPEN_FIELD, 30);
  rig.refuses = true;
  rig.dash({ x: 4, y: 0 });
  rig.run(150);
  assert.ok(rig.shown.x > 12);
  rig.run(2000);
  assert.deepEqual(rig.shown, START);
  assert.ok(Math.min(...stepsOf(rig.frames)) > -0.5);
});

test("a refused move is taken back", () => {
  const rig = new Rig(() => 100);
  rig.refuses = true;
  rig.move({ x: 20, y: 10 });
  rig.run(150);
  assert.ok(rig.shown.x > 10.5);
  rig.run(2000);
  assert.deepEqual(rig.shown, START);
});

test("an order that the server drops is given up, and the next one is predicted", () => {
  const rig = new Rig(() => 100);
  rig.move({ x: 90, y: 10 });
  rig.run(1000);
  rig.dropOrder();
  rig.run(2000);
  assert.ok(distance(rig.shown, toUnits(rig.serverAt)) < 0.1);
  rig.worstError = 0;
  rig.move({ x: 20, y: 10 });
  rig.run(3000);
  assert.equal(rig.worstError, 0);
  assert.ok(distance(rig.shown, { x: 20, y: 10 }) < 0.1);
});

test("the walk stops when the server does, and goes on with it", () => {
  const rig = new Rig(() => 20);
  rig.move({ x: 30, y: 10 });
  rig.run(500);
  rig.isStalled = true;
  rig.run(10_000);
  assert.ok(rig.shown.x - rig.serverAt.x / 100 <= 7.5);
  rig.isStalled = false;
  rig.run(5000);
  assert.deepEqual(rig.shown, { x: 30, y: 10 });
  assert.ok(Math.min(...stepsOf(rig.frames)) > -1e-9);
});

test("a player who turns in mid-step and walks up to a wall is never drawn inside it", () => {
  for (const seed of SEEDS) {
    const roll = dice(seed);
    const rig = new Rig(() => 20 + roll() * 100);
    rig.move({ x: 90, y: 10 });
    for (const target of [
      { x: 15, y: 0 },
      { x: 0, y: 0 },
    ]) {
      rig.run(200 + roll() * 300);
      rig.move(target);
    }
    rig.run(5000);
    const inWall = rig.frames.find((it) => !OPEN_FIELD.isClear(it, it));
    assert.equal(inWall, undefined, `seed ${seed}`);
  }
});

test("drift is ignored under 0.1 units, eased up to 3, and snapped beyond", () => {
  const after = (units: number, ms: number) => {
    const drift = new Drift();
    drift.add({ x: units, y: 0 }, 0);
    return drift.at(ms).x;
  };
  assert.equal(after(0.09, 5000), 0.09);
  assert.equal(after(3, 0), 3);
  assert.ok(after(3, 100) > 1 && after(3, 100) < 2);
  assert.equal(after(0.1, 2000), 0);
  assert.equal(after(3.01, 0), 0);
});

test("a teleport is not drawn as a walk, and a relay correction is eased", () => {
  const interpolation = new Interpolation(100);
  const record = (tick: number, x: number, corrections = new Map<string, Position>()) => {
    interpolation.record(
      tick,
      [entity("npc-1", { position: { x, y: 0 } })],
      corrections,
      tick * 100,
    );
    return interpolation.position("npc-1", tick * 100)?.x;
  };
  record(1, 10);
  assert.equal(record(2, 50), 50);
  assert.equal(record(3, 52, new Map([["npc-1", { x: 2, y: 0 }]])), 50);
  assert.equal(interpolation.position("npc-1", 3000)?.x, 52);
});

test("snapshots that the server held back do not make others be drawn later", () => {
  const others = new Interpolation(100);
  for (let tick = 1; tick <= 50; tick++) {
    const arrivalMs = Math.ceil(tick / 5) * 500 + 20;
    others.record(tick, [entity("npc-1")], new Map(), arrivalMs, tick % 5 !== 0);
  }
  assert.equal(others.shownTick(5020), 49);
});
