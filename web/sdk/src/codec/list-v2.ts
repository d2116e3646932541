/** What happened to the entities in view, in version 2. Lengths are in hundredths. */
import type { Delta, EntityPatch, Order } from "../protocol.js";
import { type Point, toHundredths, toUnits, UNIT } from "../walk.js";
import { type BitReader, malformed, Reader, sum } from "./bytes.js";
import { addPatch, groupOf, readFields } from "./fields.js";
import { ENTER_FLAG, OP, POSE_FIELD, WIDTH } from "./tables.js";

const ZERO = { x: 0, y: 0 };

/** Undefined for an entity that takes its step again. */
function readOp(bits: BitReader): number | undefined {
  if (bits.unsigned(1) === 0) return undefined;
  let op = bits.unsigned(2);
  if (op >= 2) op = 2 * op - 2 + bits.unsigned(1);
  return op === 5 ? op + bits.unsigned(3) : op;
}

/** By Bhaskara's sine, which is the same in every language. A bit for each axis shortens it. */
function ahead(length: number, direction: number, bits: BitReader): Point {
  const along = (degrees: number) => {
    const arc = (degrees % 180) * (180 - (degrees % 180));
    const part = ((Math.floor((length * 8 * arc) / (40_500 - arc)) + 1) >> 1) - bits.unsigned(1);
    return degrees % 360 < 180 ? part : 0 - part;
  };
  return { x: along(direction + 90), y: along(direction) };
}

class Known {
  step: Point = ZERO;
  /** By how much each axis of the step would next change. */
  sway: Point = { x: -1, y: -1 };
  pace = 0;
  order: Order | null | undefined;

  constructor(
    readonly id: string,
    public at: Point,
    public direction: number,
  ) {}

  face(bits: BitReader, patch: EntityPatch): void {
    const direction = bits.unsigned(WIDTH.DIRECTION);
    if (direction !== this.direction) patch.direction = direction;
    this.direction = direction;
  }

  readFields(block: Reader, patch: EntityPatch): void {
    readFields(block, patch, (number, value) => {
      if (number === POSE_FIELD.PACE) this.pace = Number(value);
      if (number !== POSE_FIELD.POSITION || !(value instanceof Reader)) return;
      this.at = value.point();
      patch.position = toUnits(this.at);
      this.setStep(ZERO);
    });
    if (patch.order !== undefined) this.order = patch.order;
  }

  /** An operation after which the next entity's begin. */
  readLast(op: number, bits: BitReader, patch: EntityPatch): void {
    if (op === OP.TURN || op === OP.ODD_TURN || op === OP.ORDER) this.face(bits, patch);
    if (op === OP.ORDER) {
      const { target, speed } = this.order ?? malformed("a change of an order that is not there");
      this.order = { target: toUnits(sum(toHundredths(target), bits.point(WIDTH.TARGET))), speed };
      patch.order = this.order;
    } else if (op !== OP.LEAVE) this.setStep(this.readStep(op, bits));
  }

  private readStep(op: number, bits: BitReader): Point {
    switch (op) {
      case OP.SWAY_X:
        return sum(this.step, { x: this.sway.x, y: 0 });
      case OP.SWAY_Y:
        return sum(this.step, { x: 0, y: this.sway.y });
      case OP.SWAY_BOTH:
        return sum(this.step, this.sway);
      case OP.TURN:
        return ahead(this.pace, this.direction, bits);
      case OP.ODD_TURN:
        return ahead(bits.unsigned(WIDTH.LENGTH), this.direction, bits);
      case OP.NUDGE: {
        const { x, y } = bits.point(WIDTH.NUDGE);
        return sum(this.step, { x: -x * this.sway.x, y: -y * this.sway.y });
      }
      case OP.STOP:
        return ZERO;
      case OP.STEP:
        return bits.point(WIDTH.STEP);
      default:
        return malformed("unknown entity operation");
    }
  }

  private setStep(step: Point): void {
    const back = (axis: "x" | "y") => Math.sign(this.step[axis] - step[axis]) || this.sway[axis];
    this.sway = { x: back("x"), y: back("y") };
    this.step = step;
  }
}

export class ListV2 {
  private visible: Known[] = [];
  /** The fields of an entity that enters, in all that is not said of it. */
  private readonly looks = new Map<number, Uint8Array>([[0, new Uint8Array()]]);
  /** Of the orders of those who enter. */
  private speed = 0;

  read(bits: BitReader, details: Reader, delta: Delta): void {
    let skipped = 0;
    this.visible = this.visible.filter((known) => {
      const patch: EntityPatch = {};
      let op = skipped > 0 ? undefined : readOp(bits);
      for (; op === OP.FACE || op === OP.FIELDS; op = readOp(bits)) {
        if (op === OP.FACE) known.face(bits, patch);
        else known.readFields(details.block(), patch);
      }
      if (op === OP.SKIP) skipped = OP.LEAST_SKIPPED + bits.unsigned(WIDTH.SKIP);
      else if (op !== undefined) known.readLast(op, bits, patch);
      skipped = Math.max(skipped - 1, 0);
      if (op === OP.LEAVE) {
        delta.removed ??= [];
        delta.removed.push(known.id);
        return false;
      }
      if (known.step.x !== 0 || known.step.y !== 0) {
        known.at = sum(known.at, known.step);
        patch.position = toUnits(known.at);
      }
      addPatch(delta, known.id, patch);
      return true;
    });
    while (details.hasMore) this.enter(details, delta);
  }

  readPositions(block: Reader): Record<string, [number, number]> {
    const positions: Record<string, [number, number]> = {};
    let last = ZERO;
    for (const known of this.visible) {
      if (groupOf(known.id) === "objects") continue;
      last = sum(last, block.point());
      known.at = last;
      positions[known.id] = [last.x / UNIT, last.y / UNIT];
    }
    return positions;
  }

  private enter(from: Reader, delta: Delta): void {
    const [id, header] = [from.text(), from.varint()];
    if (header & ENTER_FLAG.NEW_LOOK)
      this.looks.set(header >> ENTER_FLAG.LOOK_SHIFT, from.take(from.varint()));
    const look = this.looks.get(header >> ENTER_FLAG.LOOK_SHIFT) ?? malformed("an unknown look");
    const known = new Known(id, from.point(), from.varint());
    const patch: EntityPatch = {
      id,
      name: "",
      position: toUnits(known.at),
      direction: known.direction,
    };
    if (header & ENTER_FLAG.STRIDE) {
      known.step = from.point();
      const rest = from.varint();
      known.sway = { x: rest & 1 ? 1 : -1, y: rest & 2 ? 1 : -1 };
      known.pace = rest >> 2;
    }
    if (header & ENTER_FLAG.NEW_SPEED) this.speed = from.signed() / UNIT;
    if (header & ENTER_FLAG.ORDER) {
      patch.order = { target: toUnits(sum(known.at, from.point())), speed: this.speed };
    }
    readFields(new Reader(look), patch);
    known.readFields(from.block(), patch);
    addPatch(delta, id, Object.fromEntries(Object.entries(patch).filter(([, it]) => it !== null)));
    this.visible.push(known);
  }
}
