/** An entity's numbered fields, and where its patch belongs in a delta. */
import type { Delta, EntityPatch } from "../protocol.js";
import { toUnits, UNIT } from "../walk.js";
import { type FieldValue, Reader } from "./bytes.js";

const ORDER_FIELD = 2;
const FRACTION_FIELD = 29;
const PLAIN_FIELDS: Record<number, keyof EntityPatch> = {
  1: "direction",
  3: "kind",
  4: "name",
  5: "templateId",
  6: "state",
  7: "health",
  8: "maxHealth",
  9: "mana",
  10: "maxMana",
  11: "level",
  12: "remaining",
  17: "guid",
  18: "status",
  20: "destination",
  21: "width",
  22: "height",
  27: "team",
};
const JSON_FIELDS: Record<number, keyof EntityPatch> = {
  13: "equipment",
  14: "effects",
  15: "items",
  16: "interactions",
  19: "fields",
  23: "stacks",
  24: "tiles",
  25: "blocked",
  26: "opened",
  28: "casting",
};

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
    else if (json) patch[json] = typeof value === "string" ? JSON.parse(value) : null;
    else if (number === ORDER_FIELD) {
      patch.order =
        value instanceof Reader
          ? { target: toUnits(value.point()), speed: value.signed() / UNIT }
          : null;
    } else if (number === FRACTION_FIELD && value instanceof Reader) {
      patch.fraction = [value.varint(), value.varint()];
    } else other?.(number, value);
  }
}
