import type { DeltaPayload, Entity, Snapshot } from "../src/index.js";
import { View } from "../src/view.js";
import { Walls } from "../src/walls.js";

export const OPEN_FIELD = new Walls(200, 200, new Uint8Array(5000));

export const hashOf = (tick: number) => `0x${tick.toString(16).padStart(16, "0")}`;

export function entity(id: string, fields: Partial<Entity> = {}): Entity {
  const kind = id.startsWith("player-") ? "player" : "monster";
  return { id, kind, name: id, position: { x: 10, y: 10 }, direction: 0, health: 50, ...fields };
}

const header = (tickId: number) => ({
  tickId,
  stateHash: hashOf(tickId),
  previousTickId: tickId - 1,
  previousStateHash: hashOf(tickId - 1),
});

export function full(tickId: number, npcs: Entity[] = []): Snapshot {
  const { self, world } = new View();
  self.stats.moveSpeed = 5;
  const payload = { players: [entity("player-1")], npcs, objects: [], self, world };
  return { ...header(tickId), zoneId: "field", contentHash: hashOf(1), payload };
}

export function delta(tickId: number, fields: Partial<DeltaPayload> = {}): Snapshot {
  const { previousTickId, previousStateHash } = header(tickId);
  return {
    ...header(tickId),
    payload: { delta: {}, previousTickId, previousStateHash, ...fields },
  };
}

export const truth = (tickId: number) => ({
  tickId,
  logicalIndex: 0,
  receivedOrder: 0,
  canonicalIntentHash: hashOf(0),
});

export async function until(isMet: () => unknown): Promise<void> {
  const deadline = Date.now() + 30_000;
  while (!isMet()) {
    if (Date.now() > deadline) throw new Error(`never happened: ${isMet}`);
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
}
