// Generated from the Rust protocol by `npm run types`. Do not edit.

import type {
  Id,
  ItemRef,
  PrivateFields,
  PublicFields,
  StackId,
  TemplateId,
} from "./world-types.js";

/** The things that a player can wish. */
export type Action =
  | {
      action: "move";
      data: Move;
    }
  | {
      action: "attack";
      data: Attack;
    }
  | {
      action: "useSkill";
      data: UseSkill;
    }
  | {
      action: "interact";
      data: Interact;
    }
  | {
      action: "inventory";
      data: InventoryAction;
    }
  | {
      action: "custom";
      data: Custom;
    }
  | {
      action: "trade";
      data: Trade;
    }
  | {
      action: "closePanel";
      data: ClosePanel;
    }
  | {
      action: "aimSkill";
      data: AimSkill;
    };

/** A skill, aimed at a place by a player who saw the world a moment late. */
export type AimSkill = {
  /** Where the client thinks that it stands. */
  from?: Position;
  /** The centre of an area, or any point in the direction of a cone, a line, a projectile or a dash. */
  position: Position;
  /** The tick at which the others were drawn, with its fraction. Without it, the newest. */
  seenTick?: number;
  /** Which skill. */
  skillId: Id<"skill">;
};

/** A blow at one target. */
export type Attack = {
  /** Where the client thinks that it stands. */
  from?: Position;
  /** Without it, the basic attack. */
  skillId?: Id<"skill">;
  /** Whom to hit. */
  targetId: string;
};

/** Whom to block, or to block no more. */
export type Block = {
  /** An id, or a name that only one player has: of those online, or for `unblock` of those blocked. */
  player: string;
};

/** One of a block list, online or not. */
export type BlockedPlayer = {
  /** Its name. */
  name: string;
  /** The character. */
  playerId: string;
};

/** A skill whose cast time is running. */
export type Casting = {
  /** The tick in which it began. */
  beganAt: number;
  /** The tick in which it takes effect, unless it is interrupted. */
  endsAt: number;
  /** Which skill. */
  skillId: string;
  /** The centre of an area, or a point in the direction of an aimed skill. */
  target?: Position;
  /** Of a skill for one target. */
  targetId?: string;
};

/** Something said. */
export type Chat = {
  /** `local`, the default, reaches those who see the speaker. The others are `global`, `party`,
   * `guild` and `whisper`. */
  channel?: string;
  /** At most 500 characters. */
  message: string;
  /** With `whisper`: a player's id, or a name that only one player online has. */
  to?: string;
};

/** Anything that a client may send. */
export type ClientMessage =
  | (Intent & {
      type: "intent";
    })
  | {
      /** The words and their channel. */
      payload: Chat;
      type: "chat";
    }
  | {
      /** Comes back in the event `social_done`, or in the error. */
      clientIntentId?: string;
      /** What is asked. */
      payload: Social;
      type: "social";
    }
  | {
      /** Comes back in the `pong`. */
      payload?: unknown;
      type: "ping";
    }
  | {
      /** The last that the client saw. */
      payload: Resume;
      type: "resume";
    }
  | {
      /** Comes back in the event `social_done`, or in the error. */
      clientIntentId?: string;
      /** Whose. */
      payload: Block;
      type: "block";
    }
  | {
      /** Comes back in the event `social_done`, or in the error. */
      clientIntentId?: string;
      /** Whose. */
      payload: Block;
      type: "unblock";
    };

/** Closes the open panel. */
export type ClosePanel = Record<string, unknown>;

/** What became of an intent. */
export type Confirmation = {
  /** The intent's id, or empty when it had none. */
  clientIntentId: string;
  /** With `on_cooldown`. */
  cooldownRemainingTicks?: number;
  /** A stable code, when it failed. */
  reason?: string;
  /** When and in which order it ran. */
  serverTruth: ServerTruth;
  /** When false, it changed nothing. */
  success: boolean;
};

/** An intent that the world declares. */
export type Custom = {
  /** At most 16: booleans, whole numbers and texts. */
  arguments?: Record<string, unknown>;
  /** Where the client thinks that it stands. */
  from?: Position;
  /** Its id in the world's content. */
  name: string;
};

/** One purchase or sale. */
export type Deal = {
  /** A template's id, or a stack's: one's own, or a secondhand one. */
  itemId: ItemRef;
  /** The most that the buyer pays for one. */
  maxPrice?: number;
  /** The least that the seller takes for one. */
  minPrice?: number;
  /** Without it, 1. */
  quantity?: number;
};

/** Empty groups are left out. */
export type Delta = {
  /** By id. */
  npcs?: Record<string, EntityPatch>;
  /** By id. */
  objects?: Record<string, EntityPatch>;
  /** By id. */
  players?: Record<string, EntityPatch>;
  /** What left the view or the world. */
  removed?: string[];
  /** What changed of what only the viewer sees. */
  self?: OwnPatch;
  /** Whole, when any of it changed. */
  world?: Surroundings;
};

/** What changed since the tick before. */
export type DeltaPayload = {
  /** The answers to this client's intents. */
  confirmations?: Confirmation[];
  /** The changes. */
  delta: Delta;
  /** With `sync=relay`, now and then: `[x, y]` of every player and npc in view. */
  positions?: Record<string, [Hundredths, Hundredths]>;
  /** Of the tick before. */
  previousStateHash: Hash;
  /** The tick before. */
  previousTickId: number;
};

/** A player, an npc or an object. */
export type Entity = {
  /** Of ground: the cells that block, whatever the map says. */
  blocked?: number[];
  /** While a cast time runs. */
  casting?: Casting;
  /** Of portals: the zone that it leads to. */
  destination?: string;
  /** Whole degrees, 0 along +x and 90 along +y. */
  direction: number;
  /** The ids of its buffs and debuffs, when it has any. */
  effects?: Id<"effect">[];
  /** Of players: the item template in each slot. */
  equipment?: Record<string, string>;
  /** The public fields that the world's scripts have set, when there are any. */
  fields?: PublicFields;
  /** With `sync=relay`, above ten ticks a second: what `position` leaves out, in 600ths of a hundredth. */
  fraction?: [number, number];
  /** Of townsfolk who live by their needs: their `Id` in the Life stream. */
  guid?: string;
  /** 0 while dead. */
  health?: number;
  /** Of portals: likewise along y. */
  height?: number;
  /** Never reused within a zone. */
  id: string;
  /** Of npcs and objects: the `interactionType`s that it answers. */
  interactions?: string[];
  /** Of loot: what lies there. */
  items?: ItemAmount[];
  /** `player`; `monster`, `dummy` or `townsfolk`; `loot`, `resource`, `portal`, `object` or `ground`. */
  kind: string;
  /** From 1. */
  level?: number;
  /** Of players. */
  mana?: number;
  /** With level, equipment and effects counted in. */
  maxHealth?: number;
  /** Of players. */
  maxMana?: number;
  /** Text for people. It may contain anything. */
  name: string;
  /** Of ground: the cells that are open, whatever the map says. */
  opened?: number[];
  /** With `sync=relay`: where it is walking. */
  order?: Order;
  /** Where it stands. */
  position: Position;
  /** Of resource nodes: the gatherings left. */
  remaining?: number;
  /** Of loot: those of its `items` that have data, when any have. */
  stacks?: StackWithData[];
  /** `idle`, `dead`, `away`, `chasing`, `returning`, `ready`, `depleted`, … */
  state?: string;
  /** Of townsfolk who live by their needs: their `CurrentStatus` in the Life stream. */
  status?: string;
  /** Of players and creatures that have one. */
  team?: string;
  /** The creature, resource or object in the world's content. */
  templateId?: TemplateId;
  /** Of ground: the cells on which each tile lies. Its 8 by 8 cells are numbered row by row. */
  tiles?: Record<string, number[]>;
  /** Of portals: how many tiles it covers along x, with `position` in the middle. */
  width?: number;
};

/** What changed of an entity. For one that enters the view, everything. */
export type EntityPatch = {
  /** Of ground: the cells that block, whatever the map says. */
  blocked?: number[] | null;
  /** While a cast time runs. */
  casting?: Casting | null;
  /** Of portals: the zone that it leads to. */
  destination?: string | null;
  /** Whole degrees. */
  direction?: number | null;
  /** The ids of its buffs and debuffs, when it has any. */
  effects?: string[] | null;
  /** Of players: the item template in each slot. */
  equipment?: Record<string, string> | null;
  /** The public fields that the world's scripts have set, when there are any. */
  fields?: Record<string, unknown> | null;
  /** It belongs to `position`: a patch that has that and not this leaves none. */
  fraction?: [number, number] | null;
  /** Of townsfolk who live by their needs: their `Id` in the Life stream. */
  guid?: string | null;
  /** 0 while dead. */
  health?: number | null;
  /** Of portals: likewise along y. */
  height?: number | null;
  /** Present exactly when the entity enters the view. */
  id?: string | null;
  /** Of npcs and objects: the `interactionType`s that it answers. */
  interactions?: string[] | null;
  /** Of loot: what lies there. */
  items?: ItemAmount[] | null;
  /** `player`; `monster`, `dummy` or `townsfolk`; `loot`, `resource`, `portal`, `object` or `ground`. */
  kind?: string | null;
  /** From 1. */
  level?: number | null;
  /** Of players. */
  mana?: number | null;
  /** With level, equipment and effects counted in. */
  maxHealth?: number | null;
  /** Of players. */
  maxMana?: number | null;
  /** Text for people. It may contain anything. */
  name?: string | null;
  /** Of ground: the cells that are open, whatever the map says. */
  opened?: number[] | null;
  /** `null` when it has none any more. */
  order?: Order | null;
  /** Where it stands. */
  position?: Position | null;
  /** Of resource nodes: the gatherings left. */
  remaining?: number | null;
  /** Of loot: those of its `items` that have data, when any have. */
  stacks?: StackWithData[] | null;
  /** `idle`, `dead`, `away`, `chasing`, `returning`, `ready`, `depleted`, … */
  state?: string | null;
  /** Of townsfolk who live by their needs: their `CurrentStatus` in the Life stream. */
  status?: string | null;
  /** Of players and creatures that have one. */
  team?: string | null;
  /** The creature, resource or object in the world's content. */
  templateId?: string | null;
  /** Of ground: the cells on which each tile lies. Its 8 by 8 cells are numbered row by row. */
  tiles?: Record<string, number[]> | null;
  /** Of portals: how many tiles it covers along x, with `position` in the middle. */
  width?: number | null;
};

/** The kinds of [`Fault`]. */
export type ErrorCode =
  | "malformed"
  | "unknown_type"
  | "rate_limited"
  | "queue_full"
  | "muted"
  | "interrupted"
  | "refused"
  | "kicked"
  | "banned";

/** An event's payload. `docs/protocol.md` describes each field. */
export type GameEvent =
  | {
      data: RelayedAction;
      eventType: "action";
    }
  | {
      data: {
        damage: number;
        damageType: string;
        isCrit: boolean;
        sourceId: string;
        targetId: string;
      };
      eventType: "damage";
    }
  | {
      data: {
        amount: number;
        sourceId: string;
        targetId: string;
      };
      eventType: "heal";
    }
  | {
      data: {
        killerId: string;
        targetId: string;
      };
      eventType: "death";
    }
  | {
      data: {
        playerId: string;
        position: Position;
      };
      eventType: "respawn";
    }
  | {
      data: {
        level: number;
        playerId: string;
      };
      eventType: "level_up";
    }
  | {
      data: {
        items: ItemAmount[];
        lootId: string;
        position: Position;
      };
      eventType: "loot_drop";
    }
  | {
      data: {
        channel: string;
        message: string;
        name: string;
        playerId: string;
        to?: Listener;
      };
      eventType: "chat";
    }
  | {
      data: ItemAmount;
      eventType: "item_received";
    }
  | {
      data: {
        choices?: string[];
        name: string;
        npcId: string;
        text: string;
      };
      eventType: "dialogue";
    }
  | {
      data: {
        data: unknown;
        entityId: string;
        name: string;
      };
      eventType: "custom";
    }
  | {
      data: {
        name: string;
        npcId: string;
        offers: ShopOffer[];
      };
      eventType: "shop";
    }
  | {
      data: {
        npcId: string;
        offers: SecondhandOffer[];
      };
      eventType: "secondhand";
    }
  | {
      data: {
        reason: string;
      };
      eventType: "stopped";
    }
  | {
      data: {
        questId: string;
      };
      eventType: "quest_started";
    }
  | {
      data: {
        current: number;
        objectiveIndex: number;
        questId: string;
        target: number;
      };
      eventType: "quest_progress";
    }
  | {
      data: {
        questId: string;
      };
      eventType: "quest_completed";
    }
  | {
      data: {
        partnerId: string;
        reason: string;
      };
      eventType: "trade_ended";
    }
  | {
      data: Society;
      eventType: "society";
    }
  | {
      data: GroupNews;
      eventType: "group_news";
    }
  | {
      data: {
        online: boolean;
        playerId: string;
      };
      eventType: "presence";
    }
  | {
      data: {
        clientIntentId: string;
      };
      eventType: "social_done";
    }
  | {
      data: {
        message: string;
      };
      eventType: "announcement";
    }
  | {
      data: Sanction;
      eventType: "muted";
    }
  | {
      data: Record<string, unknown>;
      eventType: "unmuted";
    }
  | {
      data: {
        from: Position;
        skillId: string;
        sourceId: string;
        target: Position;
      };
      eventType: "skill_released";
    }
  | {
      data: {
        reason: string;
        skillId: string;
        sourceId: string;
      };
      eventType: "cast_interrupted";
    }
  | {
      data: Launch;
      eventType: "projectile_launched";
    }
  | {
      data: {
        position: Position;
        projectileId: string;
        targetId?: string;
      };
      eventType: "projectile_ended";
    }
  | {
      data: {
        entityId: string;
        speed: Hundredths;
        target: Position;
      };
      eventType: "shoved";
    };

/** Why a message never reached a tick. */
export type Fault = {
  /** When the message was an intent or a request with a readable id. */
  clientIntentId?: string;
  /** For programs. */
  code: ErrorCode;
  /** For people. */
  message: string;
  /** With `refused`: a stable code for why. */
  reason?: string;
  /** With `muted` and `banned`. */
  sanction?: Sanction;
};

/** Everything in view. */
export type FullPayload = {
  /** The answers to this client's intents. */
  confirmations?: Confirmation[];
  /** Monsters and townsfolk. */
  npcs: Entity[];
  /** Loot, resource nodes, portals, and what scripts have placed. */
  objects: Entity[];
  /** With the viewer. */
  players: Entity[];
  /** What only the viewer sees. */
  self: Own;
  /** Time, weather and place. */
  world: Surroundings;
};

/** A player is in one of each at most. */
export type GroupKind = "party" | "guild";

/** What has happened in the viewer's party or guild. The new roster comes as a `society` event. */
export type GroupNews = {
  /** `joined`, `left`, `kicked`, `declined`, `promoted`, `demoted`, `leads`, `disbanded` or `renamed`. */
  change: string;
  /** Which of the two. */
  group: GroupKind;
  /** That player's name. */
  name?: string;
  /** Whom it concerns, or who disbanded it. Absent when a moderator disbanded or renamed it. */
  playerId?: string;
};

export type Hash = string;

/** A number with two decimals, held exactly as a count of hundredths. */
export type Hundredths = number;

/** A wish. */
export type Intent = {
  /** Comes back in the answer, and keeps an intent that is sent again from running again. */
  clientIntentId?: string;
  /** What is wished. */
  payload: Action;
  /** The intent fails with `wrong_zone` anywhere else. */
  zoneId?: string;
};

/** Something done with an npc or an object. */
export type Interact = {
  /** With `trade`: what to buy. */
  buy?: Deal;
  /** With `choose`: a place in the dialogue's `choices`, from 0. */
  choice?: number;
  /** Where the client thinks that it stands. */
  from?: Position;
  /** What to do. */
  interactionType: InteractionType;
  /** With `trade`: what to sell. */
  sell?: Deal;
  /** With whom or what. */
  targetId: string;
};

/** What can be done with an npc or an object. */
export type InteractionType = "talk" | "trade" | "gather" | "pickup" | "choose" | "use";

/** Something done with an item. */
export type InventoryAction = {
  /** Where the client thinks that it stands. */
  from?: Position;
  /** A stack's id or a template's. */
  itemId: ItemRef;
  /** How many to drop. Without it, the whole stack. */
  quantity?: number;
  /** What to do. */
  subAction: SubAction;
  /** The slot of the bag: needed by `move`, and a wish with `unequip`. */
  targetSlot?: number;
};

/** One slot of a bag. */
export type InventoryStack = {
  /** The stack's own id. */
  itemId: StackId;
  /** At least 1. */
  quantity: number;
  /** From 0. */
  slot: number;
  /** What it is a stack of. */
  templateId: Id<"item">;
};

/** Another player's wish that the viewer join. */
export type Invitation = {
  /** From when this was sent. Nothing more is sent when it lapses. */
  expiresInMs: number;
  /** What to join. */
  group: GroupKind;
  /** Of an invitation to a guild. */
  guildName?: string;
  /** That player's name. */
  name: string;
  /** Who asks. */
  playerId: string;
};

/** Some of an item. Gold is so many of the world's currency. */
export type ItemAmount = {
  /** The item's template. */
  id: Id<"item">;
  /** How many. */
  quantity: number;
};

/** A projectile. It flies straight at its skill's speed, from the beginning of the event's tick. */
export type Launch = {
  /** Where it starts. */
  from: Position;
  /** Never reused within a zone. */
  projectileId: string;
  /** Which skill. */
  skillId: string;
  /** Whose it is. */
  sourceId: string;
  /** Where its range ends. A wall or a target may stop it sooner. */
  to: Position;
};

/** Whom a whisper is for. */
export type Listener = {
  /** Its name. */
  name: string;
  /** The character. */
  playerId: string;
};

/** One of a party or a guild, online or not. */
export type Member = {
  /** Its name. */
  name: string;
  /** The character. */
  playerId: string;
  /** What it may do. */
  rank: Rank;
};

/** The server walks the character straight toward a position, sliding along walls. */
export type Move = {
  /** Where the character faces, in degrees. Without it, the way that it walks. */
  direction?: number;
  /** Where the client thinks that it stands. */
  from?: Position;
  /** Where the player wishes to be. */
  position: Position;
};

/** How far one objective has come. */
export type ObjectiveProgress = {
  /** At most `target`. */
  current: number;
  /** What meets it. */
  target: number;
};

/** A stack on offer, or a part of one. */
export type OfferedStack = {
  /** The stack's own id. */
  itemId: StackId;
  /** How many of it are offered. */
  quantity: number;
  /** What it is a stack of. */
  templateId: Id<"item">;
};

/** A trade as one of its two players sees it. */
export type OpenTrade = {
  /** The tick at which it ends, unless an offer changes before. */
  expiresAt: number;
  /** What the viewer gives. */
  mine: TradeOffer;
  /** The other player. */
  partnerId: string;
  /** The other player's name. */
  partnerName: string;
  /** Rises with every change of either offer. */
  revision: number;
  /** What the viewer gets. */
  theirs: TradeOffer;
};

/** What can be done about a party or a guild. */
export type Operation =
  | "create"
  | "invite"
  | "accept"
  | "decline"
  | "leave"
  | "kick"
  | "lead"
  | "promote"
  | "demote"
  | "disband";

/** A walk. It stays after arrival, and then moves nothing. */
export type Order = {
  /** Units a second. */
  speed: Hundredths;
  /** Where it leads. */
  target: Position;
};

/** A snapshot's `self`. */
export type Own = {
  /** The ids of those of the same stacks that cannot leave their owner, when there are any. */
  boundItems?: string[];
  /** The tick at which each skill, item or resource is ready again. Ready ones are left out. */
  cooldowns: Record<string, number>;
  /** The world's own stats, if it has any. */
  customStats?: Record<Id<"stat">, number>;
  /** What is worn, by slot. It is not in the bag meanwhile. */
  equipment: Record<string, WornItem>;
  /** In total. */
  experience: number;
  /** The private fields that the world's scripts have set. */
  fields: PrivateFields;
  /** The purse. */
  gold: number;
  /** The bag's stacks, by slot. */
  inventory: InventoryStack[];
  /** Of those stacks in the bag, the equipment, the trade and the panel that have any, by id. */
  itemData?: Record<string, Record<string, unknown>>;
  /** Rewards that arrive as soon as there is room. */
  owed: ItemAmount[];
  /** The panel of a script, while one is open. */
  panel?: Panel;
  /** Started and completed quests, by id. */
  quests: QuestEntry[];
  /** The skills known, the basic attack first. */
  skills: Id<"skill">[];
  /** With level, equipment and effects counted in. */
  stats: OwnStats;
  /** The trade with another player, while one is open. */
  trade?: OpenTrade;
  /** Who would like to trade, the oldest first, when anyone would. */
  tradeInvitations?: TradeInvitation[];
};

/** A delta's `self`. A present field replaces the old one whole, and `null` deletes it. */
export type OwnPatch = {
  /** The ids of those of the same stacks that cannot leave their owner, when there are any. */
  boundItems?: string[] | null;
  /** The tick at which each skill, item or resource is ready again. Ready ones are left out. */
  cooldowns?: Record<string, number> | null;
  /** The world's own stats, if it has any. */
  customStats?: Record<string, number> | null;
  /** What is worn, by slot. It is not in the bag meanwhile. */
  equipment?: Record<string, WornItem> | null;
  /** In total. */
  experience?: number | null;
  /** The private fields that the world's scripts have set. */
  fields?: Record<string, unknown> | null;
  /** The purse. */
  gold?: number | null;
  /** The bag's stacks, by slot. */
  inventory?: InventoryStack[] | null;
  /** Of those stacks in the bag, the equipment, the trade and the panel that have any, by id. */
  itemData?: Record<string, Record<string, unknown>> | null;
  /** Rewards that arrive as soon as there is room. */
  owed?: ItemAmount[] | null;
  /** The panel of a script, while one is open. */
  panel?: Panel | null;
  /** Started and completed quests, by id. */
  quests?: QuestEntry[] | null;
  /** The skills known, the basic attack first. */
  skills?: string[] | null;
  /** With level, equipment and effects counted in. */
  stats?: OwnStats | null;
  /** The trade with another player, while one is open. */
  trade?: OpenTrade | null;
  /** Who would like to trade, the oldest first, when anyone would. */
  tradeInvitations?: TradeInvitation[] | null;
};

/** A character's private numbers. */
export type OwnStats = {
  /** Damage taken is multiplied by 100 / (100 + armour). */
  armour: number;
  /** The chance of a critical hit. */
  critPercent: number;
  /** Units a second. */
  moveSpeed: Hundredths;
  /** Adds to damage. */
  power: number;
};

/** What a player is shown, until it or the script closes it. Every text in it is plain text. */
export type Panel = {
  /** As the script opened it. */
  name: string;
  /** From the top. A row's elements lie side by side. */
  rows: PanelElement[][];
  /** For people. */
  title: string;
};

/** The custom intent that a click sends. */
export type PanelClick = {
  /** Those that the script has chosen. */
  arguments: Record<string, unknown>;
  /** Its name. */
  intent: string;
};

/** One part of a [`Panel`]. */
export type PanelElement =
  | {
      text: string;
      type: "heading";
    }
  | {
      text: string;
      type: "text";
    }
  | {
      lines: string[];
      type: "list";
    }
  | {
      label: string;
      sprite: string;
      type: "picture";
    }
  | {
      label: string;
      name: string;
      type: "field";
      value: unknown;
    }
  | {
      click: PanelClick;
      enabled: boolean;
      label: string;
      type: "button";
    }
  | {
      click?: PanelClick;
      count: number;
      label: string;
      stacks: InventoryStack[];
      type: "slots";
    };

/** Who came. */
export type PlayerJoin = {
  /** Its name. */
  name: string;
  /** The character. */
  playerId: string;
  /** Where it appeared. */
  position: Position;
};

/** Who went. */
export type PlayerLeave = {
  /** The character. */
  playerId: string;
  /** `disconnected` or `portal`. */
  reason: string;
};

/** A point of a zone. A unit is one tile. */
export type Position = {
  /** Grows to the right. */
  x: Hundredths;
  /** Grows downward. */
  y: Hundredths;
};

/** One quest of a character. */
export type QuestEntry = {
  /** In the content's order. */
  objectives: ObjectiveProgress[];
  /** Which quest. */
  questId: Id<"quest">;
  /** `active`, `ready` (to hand in) or `completed`. */
  status: string;
};

/** A member's standing. Only guilds have officers. */
export type Rank = "leader" | "officer" | "member";

/** A validated intent, stamped, with its public arguments. */
export type RelayedAction = {
  /** `move`, `attack`, `useSkill`, `interact`, `inventory` or `custom`. */
  action: string;
  /** Who acted. */
  characterId: string;
  /** Of `interact`. */
  interactionType?: string;
  /** Where the server had the character then. */
  position: Position;
  /** The intent's place in history. */
  serverTruth: ServerTruth;
  /** Of attacks and skills. */
  skillId?: string;
  /** Of `inventory`; and the name of a `custom` intent. */
  subAction?: string;
  /** The point that a move or a skill was aimed at. */
  target?: Position;
  /** Whom it was aimed at. */
  targetId?: string;
};

/** The last snapshot that a client saw. */
export type Resume = {
  /** Its hash, as it was written. */
  stateHash: string;
  /** Its tick. */
  tickId: number;
  /** Its zone. */
  zoneId?: string;
};

/** A verdict on a tick and its hash. */
export type ResumeStatus = "matched" | "diverged" | "unknown";

/** How a client's last snapshot compares with the zone's history. */
export type Resumed = {
  /** The verdict. */
  status: ResumeStatus;
};

/** A party or a guild. */
export type Roster = {
  /** `party-N` or `guild-N`, and never used again. */
  id: string;
  /** By rank, and then by when they joined. So the leader is first. */
  members: Member[];
  /** A guild's. */
  name?: string;
};

/** A ban or a mute. */
export type Sanction = {
  /** The moderator's, whole. It may be empty. */
  reason: string;
  /** The same, counted from when this was sent. */
  remainingMs?: number;
  /** When it ends, in milliseconds since 1970. Absent when it lasts until it is lifted. */
  untilMs?: number;
};

/** A stack that a shop sells as it is. A purchase names its `itemId`. */
export type SecondhandOffer = {
  /** Of one. */
  price: number;
  /** What is sold. */
  stack: StackWithData;
};

/** Anything that the server may send. */
export type ServerMessage =
  | {
      payload: Welcome;
      tickId: number;
      type: "welcome";
    }
  | (Snapshot & {
      type: "snapshot";
    })
  | {
      payload: GameEvent;
      tickId: number;
      type: "event";
    }
  | {
      payload: PlayerJoin;
      tickId: number;
      type: "player_join";
    }
  | {
      payload: PlayerLeave;
      tickId: number;
      type: "player_leave";
    }
  | {
      heldMs: number;
      payload?: unknown;
      tickId: number;
      type: "pong";
    }
  | {
      payload: Resumed;
      type: "resumed";
    }
  | {
      payload: Summary;
      type: "causal_catchup_summary";
    }
  | {
      payload: Fault;
      type: "error";
    };

/** An intent's place in a zone's history. */
export type ServerTruth = {
  /** Covers actor, tick, order, action and data. */
  canonicalIntentHash: Hash;
  /** Counts the zone's intents. */
  logicalIndex: number;
  /** Counts the tick's intents, from 0. */
  receivedOrder: number;
  /** When it ran. */
  tickId: number;
};

/** One line of a shop's list. */
export type ShopOffer = {
  /** The item's template. */
  itemId: Id<"item">;
  /** What the next one costs. */
  price: number;
  /** What the shop pays for the next one. */
  sellPrice: number;
  /** Absent when it never runs out. */
  stock?: number;
};

/** The viewer's part of one tick. */
export type Snapshot = {
  /** In full snapshots. When it changes, so has the content served over HTTP. */
  contentHash?: Hash;
  /** Everything, or what changed. */
  payload: SnapshotPayload;
  /** Of the tick before. */
  previousStateHash: Hash;
  /** The tick before. */
  previousTickId: number;
  /** Names this point in the zone's history. */
  stateHash: Hash;
  /** Belongs to the zone. */
  tickId: number;
  /** In full snapshots: ticks in a second, from now on. Without it, 10. */
  tickRate?: number;
  /** At least once a second: covers what the client should now hold. */
  viewHash?: Hash;
  /** In full snapshots. */
  zoneId?: string;
};

/** A delta has the field `delta`. */
export type SnapshotPayload = DeltaPayload | FullPayload;

/** A request about one's party or guild. */
export type Social = {
  /** Which of the two. */
  group: GroupKind;
  /** With `create`: the guild's name. */
  name?: string;
  /** What to do. */
  operation: Operation;
  /** The other player's id. `invite` also takes a name that only one player online has. */
  player?: string;
};

/** All of one player's ties to others. */
export type Society = {
  /** Those whose chat and invitations do not reach the player. Absent when there are none. */
  blocked?: BlockedPlayer[];
  /** Absent when the player is in none. */
  guild?: Roster;
  /** The oldest first. */
  invitations: Invitation[];
  /** The ids of the members of both who are in the world. `presence` events keep it up to date. */
  online?: string[];
  /** Absent when the player is in none. */
  party?: Roster;
};

/** A stack with data that lies on the ground or in a shop. */
export type StackWithData = {
  /** It is the same for each of them. */
  data: Record<string, unknown>;
  /** The stack's own id. */
  itemId: StackId;
  /** At least 1. */
  quantity: number;
  /** What it is a stack of. */
  templateId: Id<"item">;
};

/** What can be done with an item. */
export type SubAction = "equip" | "unequip" | "move" | "drop" | "use";

/** The most significant of what a player missed. */
export type Summary = {
  /** At most 64. */
  eventCount: number;
  /** By tick, then significance (highest first), then id. */
  events: SummaryEvent[];
  /** `null` when there are no events. */
  firstTick?: number | null;
  /** `null` when there are no events. */
  lastTick?: number | null;
  /** Always true: nothing here may change a client's game state. */
  sideChannelOnly: boolean;
  /** Covers the events' hashes, in order. */
  summaryHash: Hash;
};

/** One thing that a player missed. */
export type SummaryEvent = {
  /** `x:y`. */
  chunkKey: string;
  /** Covers the event's id, tick, type and payload hash. */
  eventHash: Hash;
  /** The same in every summary that has this event. */
  eventId: string;
  /** Covers what happened. */
  payloadHash: Hash;
  /** The smallest region around it, or else the zone. */
  regionId: string;
  /** From 0 to 1000. */
  significancePerMille: number;
  /** A line for people. It may contain players' names. */
  text: string;
  /** When it happened. */
  tick: number;
  /** `resource_depleted`, `combat_result`, `quest_completed`, … */
  type: string;
};

/** A snapshot's `world`. A delta that has it has all of it. */
export type Surroundings = {
  /** The viewer's chunk, of 64 by 64 units. */
  chunkX: number;
  /** The viewer's chunk. */
  chunkY: number;
  /** From 0 to 23. */
  hour: number;
  /** `day` or `night`. */
  time: string;
  /** More is within the view radius than the view limit lets the viewer see. */
  viewLimited: boolean;
  /** A name from the world's content. */
  weather: string;
};

/** A step of a trade with another player. */
export type Trade = {
  /** Where the client thinks that it stands. */
  from?: Position;
  /** With `offer`. Without it, no gold. */
  gold?: number;
  /** With `offer`: at most 32 lines. Without it, no items. */
  items?: TradeLine[];
  /** The `self.trade.revision` that the player looked at: needed by `confirm`. */
  revision?: number;
  /** What to do. */
  subAction: TradeStep;
  /** The other player: needed by `invite`, `accept` and `decline`. */
  targetId?: string;
};

/** Another player's wish to trade. */
export type TradeInvitation = {
  /** The tick at which it lapses. */
  expiresAt: number;
  /** That player's name. */
  name: string;
  /** Who asks. */
  playerId: string;
};

/** Something to offer from the bag. */
export type TradeLine = {
  /** A stack's id or a template's. */
  itemId: ItemRef;
  /** Without it, 1. */
  quantity?: number;
};

/** One side of a trade. */
export type TradeOffer = {
  /** Its player has confirmed this revision. */
  confirmed: boolean;
  /** From the purse. */
  gold: number;
  /** One for each stack. */
  items: OfferedStack[];
};

/** The steps of a trade. */
export type TradeStep = "invite" | "accept" | "decline" | "offer" | "confirm" | "cancel";

/** A skill, aimed at a target, at a position or at nothing. */
export type UseSkill = {
  /** Where the client thinks that it stands. */
  from?: Position;
  /** The centre of an area skill. */
  position?: Position;
  /** Which skill. */
  skillId: Id<"skill">;
  /** Counts before `position`. */
  targetId?: string;
};

/** Who the client is, and what it needs to know before the first snapshot. */
export type Welcome = {
  /** Units a second. */
  moveSpeed: Hundredths;
  /** The character's name. */
  name: string;
  /** The same on every login. */
  playerId: string;
  /** The newest version that both sides know. */
  protocolVersion: number;
  /** Given as `token`, it logs in as the same character. */
  sessionToken: string;
  /** Ticks in a second, until a full snapshot says otherwise. */
  tickRate: number;
  /** The most entities that a snapshot shows: the nearest. */
  viewLimit: number;
  /** Units. */
  viewRadius: Hundredths;
  /** Where the character is. */
  zoneId: string;
};

/** One piece of equipment. */
export type WornItem = {
  /** The id that it had, and will have again, in the bag. */
  itemId: StackId;
  /** What it is. */
  templateId: Id<"item">;
};
