/** An entity's numbered fields, and where its patch belongs in a delta. */
import type { Delta, EntityPatch } from "../protocol.js";
import { toUnits, UNIT } from "../walk.js";
import { type FieldValue, Reader } from "./bytes.js";
import { JSON_FIELDS, PLAIN_FIELDS, POSE_FIELD } from "./tables.js";

export function groupOf(id: string): "players" | "npcs" | "objects" {
  if (id.startsWith("player-")) return "players";
  return id.startsWith("npc-") ? "npcs" : "objects";
}

/** Unless it says nothing. */
export function addPatch(delta: Delta, id: string, patch: EntityPatch): void {
  if (Object.keys(patch).length === 0) return;
  const group = delta[groupOf(id)] ?? {};
  group[id] = patch;
  delta[groupOf(id)] = group;
}

/** `other` is given the fields that are not a patch's. */
export function readFields(
  block: Reader,
  patch: Record<string, unknown>,
  other?: (number: number, value: FieldValue) => void,
): void {
  while (block.hasMore) {
    const [number, value] = block.field();
    const plain = PLAIN_FIELDS[number];
    const json = JSON_FIELDS[number];
    if (plain) patch[plain] = value;
    else if (number === POSE_FIELD.DIRECTION) patch.direction = value;
    else if (json) patch[json] = typeof value === "string" ? JSON.parse(value) : null;
    else if (number === POSE_FIELD.ORDER) {
      patch.order =
        value instanceof Reader
          ? { target: toUnits(value.point()), speed: value.signed() / UNIT }
          : null;
    } else if (number === POSE_FIELD.FRACTION && value instanceof Reader) {
      patch.fraction = [value.varint(), value.varint()];
    } else other?.(number, value);
  }
}
