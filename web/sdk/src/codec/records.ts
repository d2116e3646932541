/** Confirmations, and the events that have records of their own. */
import type { Confirmation, GameEvent, RelayedAction, ServerTruth } from "../protocol.js";
import { toUnits } from "../walk.js";
import { Reader } from "./bytes.js";
import { ACTION_FIELD, CONFIRMATION_FLAG, EVENTS, RECORD, type ValueForm } from "./tables.js";

const ACTION_TEXTS: Record<number, "targetId" | "skillId" | "interactionType" | "subAction"> = {
  [ACTION_FIELD.TARGET_ID]: "targetId",
  [ACTION_FIELD.SKILL_ID]: "skillId",
  [ACTION_FIELD.INTERACTION_TYPE]: "interactionType",
  [ACTION_FIELD.SUB_ACTION]: "subAction",
};

const FORMS: Record<ValueForm, (from: Reader) => unknown> = {
  text: (from) => from.text(),
  maybeText: (from) => from.text() || undefined,
  number: (from) => from.varint(),
  flag: (from) => from.byte() !== 0,
  position: (from) => toUnits(from.point()),
  items(from) {
    const items = [];
    for (let left = from.varint(); left > 0; left--)
      items.push({ id: from.text(), quantity: from.varint() });
    return items;
  },
};

/** Undefined for a record of a later version. */
export function readEvent(kind: number, body: Reader, tick: number): GameEvent | undefined {
  if (kind === RECORD.ACTION || kind === RECORD.UNSTAMPED_ACTION)
    return readAction(body, tick, kind === RECORD.ACTION);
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
      flags & CONFIRMATION_FLAG.EARLIER_TICK ? block.varint() : tick,
      !(flags & CONFIRMATION_FLAG.UNSTAMPED),
    ),
    success: !(flags & CONFIRMATION_FLAG.REFUSED),
  };
  if (flags & CONFIRMATION_FLAG.REFUSED) confirmation.reason = block.text();
  if (flags & CONFIRMATION_FLAG.COOLDOWN) confirmation.cooldownRemainingTicks = block.varint();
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
    if (number === ACTION_FIELD.TARGET && value instanceof Reader)
      data.target = toUnits(value.point());
  }
  return { eventType: "action", data };
}
