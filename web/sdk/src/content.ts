/** What a server publishes over HTTP: its settings, its public content and its maps. */
import type { ItemAmount, Position } from "./protocol.js";
import { Walls } from "./walls.js";
import type { Id } from "./world-types.js";

export interface ClientConfig {
  worldName: string;
  wsPath: string;
  /** The Life stream's own port, if it has one. */
  lifePort?: number;
  /** Where the Life stream is on the game's port, if it is. */
  lifePath?: string;
  protocolVersion: number;
  newestProtocolVersion?: number;
  tickRate: number;
  contentHash: string;
  startZone: string;
  /** Which ways in are on. */
  logins: { guests: boolean; accounts: boolean; jwt: boolean };
}

export interface ItemInfo {
  name: string;
  description: string;
  maxStack: number;
  value: number;
  usable: boolean;
  /** What using it restores, if it does nothing else. */
  restores?: ("health" | "mana")[];
  /** The creatures that drop it, if a quest asks for it. */
  droppedBy?: string[];
  slot?: string;
  minLevel?: number;
  bonus?: Partial<
    Record<"maxHealth" | "maxMana" | "power" | "armour" | "critPercent" | "speedPercent", number>
  >;
  /** What it adds to the world's own stats. */
  customBonus?: Record<string, number>;
}

export interface SkillInfo {
  name: string;
  description: string;
  targeting: "enemy" | "area" | "ally" | "caster" | "cone" | "line";
  range: number;
  areaRadius?: number;
  /** Of a cone, in degrees from side to side. */
  angle?: number;
  /** Of a line. */
  width?: number;
  cast?: { seconds: number; interruptedBy: ("move" | "damage")[] };
  /** `piercing` is how many enemies it passes through. Speeds are in units a second. */
  projectile?: { speed: number; radius: number; piercing: number };
  dash?: { distance: number; speed: number };
  cooldownTicks: number;
  /** Exact, where the ticks are rounded up. Absent from a server of version 0.1. */
  cooldownSeconds?: number;
  mana: number;
  /** Absent for skills that players do not learn. */
  level?: number;
}

export interface QuestInfo {
  name: string;
  description: string;
  giver: string;
  turnIn?: string;
  requires: string[];
  minLevel: number;
  rewardExperience: number;
  rewardItems: ItemAmount[];
  objectives: { type: "kill" | "gather" | "talk" | "reach"; id: string; count: number }[];
}

export type ArgumentInfo = { optional: boolean } & (
  | { type: "bool" | "entity" | "item" }
  | { type: "int"; min: number; max: number }
  | { type: "text"; maxChars: number }
  | { type: "one_of"; values: string[] }
);

/** One of the world's own intents, for `game.custom`. */
export interface IntentInfo {
  cooldownTicks: number;
  /** Exact, where the ticks are rounded up. Absent from a server of version 0.1. */
  cooldownSeconds?: number;
  /** How far away its entities, and the cell of its `x` and `y`, may be. */
  range?: number;
  /** It needs no button of its own. */
  hidden?: boolean;
  arguments: Record<string, ArgumentInfo>;
}

export interface ZoneInfo {
  name: string;
  /** No weather reaches it. */
  indoors: boolean;
  tickRate: number;
  /** `zoneId` is where each leads. */
  portals: (Position & { zoneId: string })[];
  /** By id, where quests' givers, takers and goals are found. */
  places: Record<"creatures" | "resources" | "regions", Record<string, Position[]>>;
}

/** Lengths are in units. A time in ticks counts ten in a second, whatever the zone's rate. */
export interface Content {
  contentHash: string;
  name: string;
  currency: Id<"item">;
  bagSlots: number;
  basicAttack: Id<"skill">;
  playerRadius: number;
  interactRange: number;
  /** The experience at which level 2, 3 and so on begin. */
  levelExperience: number[];
  items: Record<Id<"item">, ItemInfo>;
  skills: Record<Id<"skill">, SkillInfo>;
  effects: Record<string, { name: string; durationTicks: number; blocks?: ("move" | "skills")[] }>;
  creatures: Record<string, { name: string; kind: string; boss: boolean; radius: number }>;
  resources: Record<string, { name: string; item: string }>;
  quests: Record<string, QuestInfo>;
  intents: Record<string, IntentInfo>;
  /** This and the rest are absent from a server of version 0.1. */
  zones?: Record<string, ZoneInfo>;
  objects?: Record<string, { name: string; blocks: boolean }>;
  /** The world's own. */
  stats?: Record<string, { name: string }>;
}

/** In the map's pixels, like every length of its art. */
export interface PixelOffset {
  x: number;
  y: number;
}

/** A tile with an image or an animation of its own. */
export interface TileInfo {
  id: number;
  /** In a collection of images: its part of the image at this path under `/assets/`. */
  picture?: { image: string; x: number; y: number; width: number; height: number };
  /** Tiles of the same tileset, shown in turn. */
  animation?: { tileId: number; durationMs: number }[];
}

export interface Tileset {
  firstGid: number;
  name: string;
  /** A path under `/assets/`. Null if it is missing, and for a collection of images. */
  image: string | null;
  tileWidth: number;
  tileHeight: number;
  columns: number;
  tileCount: number;
  margin: number;
  spacing: number;
  /** `#rrggbb`. Pixels of this colour in the image are not drawn. */
  transparentColour?: string;
  /** How far its tiles are drawn from their places. */
  offset?: PixelOffset;
  /** Whether tile layers scale its tiles to one cell. */
  fitsGrid?: boolean;
  /** Whether a scaled tile keeps its proportions. */
  keepsAspect?: boolean;
  tiles?: TileInfo[];
}

/** What a layer of any kind has. */
export interface Layer {
  name: string;
  opacity: number;
  /** Whether it is drawn over characters. */
  above: boolean;
  /** `#rrggbb`, by which its colours are multiplied. */
  tint?: string;
}

export interface TileLayer extends Layer {
  offset?: PixelOffset;
  /** Tiled's tile ids, flip bits included, row by row. */
  tiles: Uint32Array;
}

/** A tile, stretched over a box that is turned around its top left corner `x`, `y`. */
export interface TileObject extends PixelOffset {
  /** With Tiled's flip bits. */
  gid: number;
  width: number;
  height: number;
  /** Degrees, clockwise. */
  rotation: number;
  opacity: number;
}

export interface ObjectLayer extends Layer {
  type: "objects";
  /** How many of the map's tile layers lie under it. */
  layersBelow: number;
  /** In the order of drawing. */
  objects: TileObject[];
}

export interface ImageLayer extends Layer, PixelOffset {
  type: "image";
  /** How many of the map's tile layers lie under it. */
  layersBelow: number;
  /** A path under `/assets/`. */
  image: string;
  repeatX: boolean;
  repeatY: boolean;
  transparentColour?: string;
}

export interface Region {
  id: string;
  name: string;
  safe: boolean;
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface ZoneMap {
  zoneId: string;
  width: number;
  height: number;
  tileWidth: number;
  tileHeight: number;
  tilesets: Tileset[];
  layers: TileLayer[];
  /** The layers that are not on the grid, bottom first. */
  extraLayers?: (ObjectLayer | ImageLayer)[];
  /** `#rrggbb`. */
  background?: string;
  /** In which order the tiles of a layer are drawn. Absent for `right-down`. */
  renderOrder?: "right-up" | "left-down" | "left-up";
  walls: Walls;
  regions: Region[];
}

type MapJson = Omit<ZoneMap, "zoneId" | "layers" | "walls"> & {
  layers: (Omit<TileLayer, "tiles"> & { data: string })[];
  walls: string;
};

const FETCH_TIMEOUT_MS = 60_000;

async function fetchJson<Value>(server: string | URL, path: string): Promise<Value> {
  const url = new URL(path, server);
  url.protocol = url.protocol.replace("ws", "http");
  const signal = AbortSignal.timeout(FETCH_TIMEOUT_MS);
  const response = await fetch(url, { cache: "no-cache", signal });
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return response.json();
}

function fromBase64(text: string): Uint8Array {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index);
  return bytes;
}

/** The server's name, and what it offers. */
export const fetchConfig = (server: string | URL): Promise<ClientConfig> =>
  fetchJson(server, "/client-config.json");

export const fetchContent = (server: string | URL): Promise<Content> =>
  fetchJson(server, "/api/content");

export async function fetchMap(server: string | URL, zoneId: string): Promise<ZoneMap> {
  const map = await fetchJson<MapJson>(server, `/api/maps/${encodeURIComponent(zoneId)}`);
  return {
    ...map,
    zoneId,
    // Every platform that runs JavaScript is little-endian, as the tile ids are.
    layers: map.layers.map(({ data, ...layer }) => ({
      ...layer,
      tiles: new Uint32Array(fromBase64(data).buffer),
    })),
    walls: new Walls(map.width, map.height, fromBase64(map.walls)),
  };
}
