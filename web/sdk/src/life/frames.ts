/** A Life frame is one type byte, then gzip of MessagePack in which every class is an array. */
import { joinBytes, malformed } from "../codec/bytes.js";
import type { Position } from "../protocol.js";
import { unpack } from "./message-pack.js";

export interface Need {
  name: string;
  /** Points lost in a world hour. */
  decayRate: number;
  /** Below this, the person sets out to meet the need. */
  threshold: number;
  /** From 0 to 100, as of the person's `updatedAt`. */
  amount: number;
}

export interface Person {
  id: string;
  name: string;
  /** A cell. */
  position: Position;
  status: string;
  /** The world hour at which the person next decides something. */
  nextTickTime: number;
  age: number;
  health: number;
  needs: Need[];
  /** The world hour of the frame that last described the person. */
  updatedAt: number;
}

export interface Building {
  name: string;
  weight: number;
  satisfactions: { needName: string; amount: number; timeCostInHours: number }[];
}

export interface TownCell {
  position: Position;
  building: Building | undefined;
  districtId: number;
}

export interface District {
  id: number;
  name: string;
  /** The kinds that may stand in it. */
  buildings: Building[];
}

export interface LifeFrame {
  isFull: boolean;
  time: number;
  people: Person[];
  removedIds: string[];
  cells: TownCell[];
  districts: District[];
}

type Pair = [number, number];
type NeedRow = [string, number, number, number];
type PersonRow = [string, string, Pair, string, number, number, number, NeedRow[]];
type BuildingRow = [string, number, [string, number, number][] | null];
type CellRow = [Pair, BuildingRow | null, number];
type FullRow = [number, PersonRow[], [CellRow[]], [string, number, BuildingRow[]][]];
type DeltaRow = [number, PersonRow[], string[], CellRow[]];

const FULL = 1;
const DELTA = 2;
const MAX_FRAME_BYTES = 256 << 20;

/** Gives nothing for a type of frame that it does not know. */
export async function readFrame(frame: Uint8Array): Promise<LifeFrame | undefined> {
  if (frame[0] !== FULL && frame[0] !== DELTA) return undefined;
  const row = unpack(await gunzip(frame.slice(1)));
  if (frame[0] === DELTA) {
    const [time, people, removedIds, cells] = row as DeltaRow;
    return { ...readShared(time, people, cells), isFull: false, removedIds, districts: [] };
  }
  const [time, people, [cells], districts] = row as FullRow;
  return {
    ...readShared(time, people, cells),
    isFull: true,
    removedIds: [],
    districts: districts.map(([name, id, kinds]) => ({ id, name, buildings: kinds.map(building) })),
  };
}

async function gunzip(bytes: Uint8Array<ArrayBuffer>): Promise<Uint8Array> {
  const reader = new Blob([bytes])
    .stream()
    .pipeThrough(new DecompressionStream("gzip"))
    .getReader();
  const parts: Uint8Array[] = [];
  let size = 0;
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    size += part.value.length;
    if (size > MAX_FRAME_BYTES) malformed("the frame is too large");
    parts.push(part.value);
  }
  return joinBytes(parts);
}

function readShared(time: number, people: PersonRow[], cells: CellRow[]) {
  return { time, people: people.map((row) => person(row, time)), cells: cells.map(cell) };
}

function person(row: PersonRow, updatedAt: number): Person {
  const [id, name, [x, y], status, nextTickTime, age, health, needRows] = row;
  const needs = needRows.map(([name, decayRate, threshold, amount]) => ({
    name,
    decayRate,
    threshold,
    amount,
  }));
  return { id, name, position: { x, y }, status, nextTickTime, age, health, needs, updatedAt };
}

function building([name, weight, rows]: BuildingRow): Building {
  const satisfactions = (rows ?? []).map(([needName, amount, timeCostInHours]) => ({
    needName,
    amount,
    timeCostInHours,
  }));
  return { name, weight, satisfactions };
}

function cell([[x, y], row, districtId]: CellRow): TownCell {
  return { position: { x, y }, building: row ? building(row) : undefined, districtId };
}
