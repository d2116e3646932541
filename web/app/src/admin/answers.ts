/** What the admin routes answer. */
import type { Position, QuestEntry, Rank } from "@truetick/sdk";

export interface Marker {
  id: string;
  kind: string;
  name: string;
  position: Position;
  state?: string;
  health?: number;
}

export interface Attendee {
  playerId: string;
  name: string;
  position: Position;
  isMuted: boolean;
  refusals: Record<string, number>;
}

export interface Census {
  tickId: number;
  connections: number;
  players: Attendee[];
  entities: number;
  markers: Marker[];
}

export interface FoundPlayer {
  playerId: string;
  name: string;
  /** Null while the character is offline. */
  zoneId: string | null;
  bannedUntilMs: number | null;
  banReason: string | null;
  mutedUntilMs: number | null;
  muteReason: string | null;
}

export interface Membership {
  id: string;
  name: string | null;
  rank: Rank;
}

export interface SheetStack<Slot> {
  slot: Slot;
  itemId: string;
  templateId: string;
  name: string;
  quantity: number;
  data: Record<string, unknown>;
  isBound: boolean;
}

export interface Sheet extends FoundPlayer {
  isOnline: boolean;
  /** Where it is, or was left. Null if it has never been in the world. */
  zoneId: string | null;
  position: Position | null;
  level: number;
  experience: number;
  health: number;
  maxHealth: number;
  mana: number;
  maxMana: number;
  isDead: boolean;
  gold: number;
  bag: SheetStack<number>[];
  equipment: SheetStack<string>[];
  containers: { containerId: string; name: string; gold: number; stacks: SheetStack<number>[] }[];
  owed: { templateId: string; name: string; quantity: number }[];
  quests: QuestEntry[];
  effects: { effectId: string; name: string }[];
  variables: Record<string, unknown>;
  login: {
    kind: "guest" | "account" | "jwt";
    username?: string;
    issuer?: string;
    subject?: string;
  };
  guild: Membership | null;
  party: Membership | null;
}

export interface Guild {
  guildId: string;
  name: string;
  members: { playerId: string; name: string; rank: Rank; isOnline: boolean }[];
}

export interface Cluster {
  contentHash: string;
  nodes: { name: string; isThis: boolean; state: string; players: number; rulesVersion: number }[];
  zones: { zoneId: string; node: string | null; tickId: number | null; players: number }[];
}

export interface LiveZone {
  zoneId: string;
  node: string | null;
  players: number;
}

export interface Queue {
  id: string;
  count: number;
  oldestMs: number;
}

export interface Parcel {
  number: number;
  sentAtMs: number;
  from: string | null;
  to: string;
  reason: string | null;
  goods: { itemId: string | null; name: string; quantity: number }[];
}

export interface Details {
  seconds?: number;
  itemId?: string;
  quantity?: number;
  zoneId?: string;
  position?: Position;
  message?: string;
  name?: string;
  service?: string;
  guildId?: string;
  rank?: Rank;
}

export interface AuditEntry {
  number: number;
  atMs: number;
  action: string;
  playerId: string | null;
  name: string | null;
  details: Details;
  reason: string | null;
  moderator: string | null;
  address: string | null;
  outcome: "done" | "refused" | "unknown";
  answer: { message?: string; name?: string } | null;
}

export interface Place {
  holder: string;
  name: string;
  stack: string | null;
}

export interface Transfer {
  zoneId: string;
  tickId: number;
  atMs: number;
  good: string;
  goodName: string;
  quantity: number;
  /** Null when it was created. */
  from: Place | null;
  /** Null when it was destroyed. */
  to: Place | null;
  cause: string;
}

export interface Trace {
  /** Null when nothing is known by that name or id. */
  about: { id: string; name: string } | null;
  holders: (Place & { zoneId: string; quantity: number })[];
  transfers: Transfer[];
  total: number;
}

export interface Frame {
  tickId: number;
  atMs: number;
  markers: Marker[];
  moves: Record<string, [number, number]>;
  removed: string[];
  intents: { text: string; reason: string | null }[];
  events: { type: string; text: string }[];
  hits?: SeenHit[];
}

/** A hit that was tested against the past. */
export interface SeenHit {
  sourceId: string;
  targetId: string;
  from: Position;
  seenAt: Position;
  stoodAt: Position;
  lagMs: number;
}

export interface Replay {
  zoneId: string;
  oldestTickId: number;
  newestTickId: number;
  tickRate: number;
  isCut: boolean;
  frames: Frame[];
}

export interface Answers {
  players: { players: FoundPlayer[]; hasMore: boolean };
  census: { zoneId: string; census: Census | null };
  cluster: Cluster;
  instances: {
    services: LiveZone[];
    instances: LiveZone[];
    retired: { zoneId: string; retiredAtMs: number }[];
  };
  transit: { inboxes: Queue[]; parcels: Parcel[]; webhooks: Queue[] };
  log: { entries: AuditEntry[] };
  sheet: Sheet;
  guilds: { guilds: { guildId: string; name: string; memberCount: number }[]; hasMore: boolean };
  guild: Guild;
  trace: Trace;
  replay: Replay;
}
