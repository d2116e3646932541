// Generated from the Rust protocol by `npm run types`. Do not edit.

import type { EntityPatch, GameEvent } from "../protocol.js";

export const WORDS = [
  "player",
  "monster",
  "townsfolk",
  "dummy",
  "loot",
  "resource",
  "idle",
  "dead",
  "away",
  "chasing",
  "returning",
  "ready",
  "depleted",
  "{}",
  "move",
  "attack",
  "useSkill",
  "interact",
  "inventory",
  "physical",
  "on_cooldown",
  "out_of_range",
];

export const PREFIXES = ["player-", "npc-", "loot-", "resource-node-"];

export const ACTION_FIELD = {
  INTERACTION_TYPE: 4,
  SKILL_ID: 3,
  SUB_ACTION: 5,
  TARGET: 1,
  TARGET_ID: 2,
};

export const CLIENT = { JSON: 1, MOVE: 2 };

export const CONFIRMATION_FLAG = { COOLDOWN: 2, EARLIER_TICK: 4, REFUSED: 1, UNSTAMPED: 8 };

export const ENTER_FLAG = {
  LOOK_SHIFT: 4,
  MAX_LOOKS: 128,
  NEW_LOOK: 4,
  NEW_SPEED: 8,
  ORDER: 2,
  STRIDE: 1,
};

export const FIELD_FORM = { BLOCK: 3, DELETED: 0, NUMBER: 1, TEXT: 2 };

export const MOVE_FLAG = { DIRECTION: 2, FROM: 4, ID: 1, ZONE: 8 };

export const OP = {
  FACE: 9,
  FIELDS: 10,
  LEAST_SKIPPED: 16,
  LEAVE: 7,
  NUDGE: 4,
  ODD_TURN: 12,
  ORDER: 11,
  SKIP: 8,
  STEP: 6,
  STOP: 5,
  SWAY_BOTH: 2,
  SWAY_X: 0,
  SWAY_Y: 1,
  TURN: 3,
};

export const OP_V1 = {
  ENTER: 125,
  FIELDS: 123,
  JUMP: 124,
  LEAVE: 122,
  NEXT: 126,
  NUDGE_REACH: 5,
  SKIP: 121,
  STEP: 128,
  STEP_REACH: 90,
};

export const PART = { LAST: 0, MORE: 1 };

export const POSE_FIELD = { DIRECTION: 1, FRACTION: 29, ORDER: 2, PACE: 31, POSITION: 30 };

export const RECORD = { ACTION: 3, JSON: 1, SNAPSHOT_V1: 2, UNSTAMPED_ACTION: 7 };

export const SECTION = {
  CONFIRMATIONS_V1: 2,
  ENTITIES_V1: 1,
  OWN: 3,
  POSITIONS: 7,
  POSITIONS_V1: 5,
  TICK_RATE: 6,
  WORLD: 4,
};

export const TEXT_FORM = { LITERAL: 0, NUMBERED: 2, WORD: 1 };

export const TICK_FLAG = {
  CONFIRMATIONS: 32,
  DETAILS: 16,
  FULL: 1,
  MOVES: 8,
  SECTIONS: 64,
  TICK: 128,
  VIEW_HASH: 2,
  WHOLE_HASHES: 4,
};

export const WIDTH = { DIRECTION: 9, LENGTH: 7, NUDGE: 2, SKIP: 8, STEP: 8, TARGET: 14 };

export const PLAIN_FIELDS: Record<number, keyof EntityPatch> = {
  "3": "kind",
  "4": "name",
  "5": "templateId",
  "6": "state",
  "7": "health",
  "8": "maxHealth",
  "9": "mana",
  "10": "maxMana",
  "11": "level",
  "12": "remaining",
  "17": "guid",
  "18": "status",
  "20": "destination",
  "21": "width",
  "22": "height",
  "27": "team",
};

export const JSON_FIELDS: Record<number, keyof EntityPatch> = {
  "13": "equipment",
  "14": "effects",
  "15": "items",
  "16": "interactions",
  "19": "fields",
  "23": "stacks",
  "24": "tiles",
  "25": "blocked",
  "26": "opened",
  "28": "casting",
};

export type ValueForm = "text" | "number" | "flag" | "position" | "maybeText" | "items";

/** Each record's event, and its values in order. */
export const EVENTS: Record<number, [GameEvent["eventType"], Record<string, ValueForm>]> = {
  "4": [
    "damage",
    { sourceId: "text", targetId: "text", damage: "number", isCrit: "flag", damageType: "text" },
  ],
  "5": [
    "projectile_launched",
    { projectileId: "text", sourceId: "text", skillId: "text", from: "position", to: "position" },
  ],
  "6": ["projectile_ended", { projectileId: "text", position: "position", targetId: "maybeText" }],
  "8": ["heal", { sourceId: "text", targetId: "text", amount: "number" }],
  "9": ["death", { targetId: "text", killerId: "text" }],
  "10": ["loot_drop", { lootId: "text", items: "items", position: "position" }],
  "11": ["chat", { playerId: "text", name: "text", channel: "text", message: "text" }],
  "12": [
    "skill_released",
    { sourceId: "text", skillId: "text", from: "position", target: "position" },
  ],
};
