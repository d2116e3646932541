/** What happened to the entities in view, in version 1, which older servers speak. */
import type { Delta, EntityPatch } from "../protocol.js";
import { type Point, toUnits, UNIT } from "../walk.js";
import { malformed, type Reader, sum } from "./bytes.js";
import { addPatch, groupOf, readFields } from "./fields.js";
import { OP_V1 as OP } from "./tables.js";

interface Known {
  id: string;
  at: Point;
  lastStep: Point;
}

export class ListV1 {
  private visible: Known[] = [];

  readOperations(operations: Reader, delta: Delta): void {
    const waiting = this.visible;
    const kept: Known[] = [];
    const entered: Known[] = [];
    let index = 0;
    let patch: EntityPatch = {};
    const next = () => waiting[index++] ?? malformed("an entity past the end of the list");
    const finish = ({ id }: Known) => {
      addPatch(delta, id, patch);
      patch = {};
    };

    while (operations.hasMore) {
      const code = operations.byte();
      if (code === OP.SKIP) {
        for (let left = operations.varint(); left > 0; left--) kept.push(next());
      } else if (code === OP.FIELDS) {
        readFields(operations.block(), patch);
      } else if (code === OP.LEAVE) {
        delta.removed ??= [];
        delta.removed.push(next().id);
      } else if (code === OP.ENTER) {
        const known = {
          id: operations.text(),
          at: operations.point(),
          lastStep: operations.point(),
        };
        patch = { id: known.id, position: toUnits(known.at) };
        readFields(operations.block(), patch);
        entered.push(known);
        finish(known);
      } else {
        const known = next();
        if (code !== OP.NEXT) {
          advance(known, code, operations);
          patch.position = toUnits(known.at);
        }
        kept.push(known);
        finish(known);
      }
    }
    this.visible = kept.concat(waiting.slice(index), entered);
  }

  readPositions(block: Reader): Record<string, [number, number]> {
    const positions: Record<string, [number, number]> = {};
    for (const known of this.visible) {
      if (groupOf(known.id) === "objects") continue;
      known.at = block.point();
      positions[known.id] = [known.at.x / UNIT, known.at.y / UNIT];
    }
    return positions;
  }
}

function unpack(value: number, reach: number): Point {
  const side = 2 * reach + 1;
  return { x: (value % side) - reach, y: Math.floor(value / side) - reach };
}

function advance(known: Known, code: number, operations: Reader): void {
  if (code === OP.JUMP) {
    known.at = operations.point();
    return;
  }
  if (code < OP.SKIP) known.lastStep = sum(known.lastStep, unpack(code, OP.NUDGE_REACH));
  else if (code >= OP.STEP)
    known.lastStep = unpack((code - OP.STEP) * 256 + operations.byte(), OP.STEP_REACH);
  else malformed("unknown entity operation");
  known.at = sum(known.at, known.lastStep);
}
