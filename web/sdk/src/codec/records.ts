/** Confirmations, and the events that have records of their own. */
import type { Confirmation, GameEvent, RelayedAction, ServerTruth } from "../protocol.js";
import { toUnits } from "../walk.js";
import { Reader } from "./bytes.js";

const CONFIRMATION_FLAG = { refused: 1, cooldown: 2, earlierTick: 4, unstamped: 8 };
const ACTION = 3;
const UNSTAMPED_ACTION = 7;
const ACTION_TARGET = 1;
const ACTION_TEXTS: Record<number, "targetId" | "skillId" | "interactionType" | "subAction"> = {
  2: "targetId",
  3: "skillId",
  4: "interactionType",
  5: "subAction",
};

const FORMS = {
  text: (from: Reader) => from.text(),
  maybeText: (from: Reader) => from.text() || undefined,
  number: (from: Reader) => from.varint(),
  flag: (from: Reader) => from.byte() !== 0,
  position: (from: Reader) => toUnits(from.point()),
  items(from: Reader) {
    const items = [];
    for (let left = from.varint(); left > 0; left--)
      items.push({ id: from.text(), quantity: from.varint() });
    return items;
  },
};

/** Each record's event, and its values in order. */
const EVENTS: Record<number, [GameEvent["eventType"], Record<string, keyof typeof FORMS>]> = {
  4: [
    "damage",
    { sourceId: "text", targetId: "text", damage: "number", isCrit: "flag", damageType: "text" },
  ],
  5: [
    "projectile_launched",
    { projectileId: "text", sourceId: "text", skillId: "text", from: "position", to: "position" },
  ],
  6: ["projectile_ended", { projectileId: "text", position: "position", targetId: "maybeText" }],
  8: ["heal", { sourceId: "text", targetId: "text", amount: "number" }],
  9: ["death", { targetId: "text", killerId: "text" }],
  10: ["loot_drop", { lootId: "text", items: "items", position: "position" }],
  11: ["chat", { playerId: "text", name: "text", channel: "text", message: "text" }],
  12: [
    "skill_released",
    { sourceId: "text", skillId: "text", from: "position", target: "position" },
  ],
};

/** Undefined for a record of a later version. */
export function readEvent(kind: number, body: Reader, tick: number): GameEvent | undefined {
  if (kind === ACTION || kind === UNSTAMPED_ACTION) return readAction(body, tick, kind === ACTION);
  const [eventType, forms = {}] = EVENTS[kind] ?? [];
  const values = Object.entries(forms).map(([name, form]) => [name, FORMS[form](body)]);
  const data = Object.fromEntries(values.filter(([, value]) => value !== undefined));
  return eventType && ({ eventType, data } as GameEvent);
}

export function readConfirmations(list: Reader, tick: number): Confirmation[] {
  const all = [];
  while (list.hasMore) all.push(readConfirmation(list.block(), tick));
  return all;
}

function readTruth(block: Reader, tickId: number, isStamped: boolean): ServerTruth {
  if (!isStamped)
    return {
      tickId,
      logicalIndex: 0,
      receivedOrder: 0,
      canonicalIntentHash: `0x${"0".repeat(16)}`,
    };
  return {
    tickId,
    logicalIndex: block.varint(),
    receivedOrder: block.varint(),
    canonicalIntentHash: block.hash(),
  };
}

function readConfirmation(block: Reader, tick: number): Confirmation {
  const flags = block.byte();
  const confirmation: Confirmation = {
    clientIntentId: block.text(),
    serverTruth: readTruth(
      block,
      flags & CONFIRMATION_FLAG.earlierTick ? block.varint() : tick,
      !(flags & CONFIRMATION_FLAG.unstamped),
    ),
    success: !(flags & CONFIRMATION_FLAG.refused),
  };
  if (flags & CONFIRMATION_FLAG.refused) confirmation.reason = block.text();
  if (flags & CONFIRMATION_FLAG.cooldown) confirmation.cooldownRemainingTicks = block.varint();
  return confirmation;
}

function readAction(body: Reader, tick: number, isStamped: boolean): GameEvent {
  const data: RelayedAction = {
    characterId: body.text(),
    action: body.text(),
    position: toUnits(body.point()),
    serverTruth: readTruth(body, tick, isStamped),
  };
  while (body.hasMore) {
    const [number, value] = body.field();
    const name = ACTION_TEXTS[number];
    if (name && typeof value === "string") data[name] = value;
    if (number === ACTION_TARGET && value instanceof Reader) data.target = toUnits(value.point());
  }
  return { eventType: "action", data };
}
